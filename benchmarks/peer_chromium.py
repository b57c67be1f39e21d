"""Chromium alone: `python peer_chromium.py BROWSER IN.html OUT.pdf`."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

browser_path, source, target = sys.argv[1:]
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=browser_path).new_page()
    page.goto(Path(source).resolve().as_uri(), timeout=0)
    page.pdf(path=target, prefer_css_page_size=True, print_background=True)
