"""Two processes that each loop over a warm engine: `python peer_statements.py ENGINE FOLDER BROWSER`."""

import csv
import sys
from itertools import groupby
from multiprocessing import Process
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from pagebinder.data.filters import filters

engine, folder, browser_path = sys.argv[1], Path(sys.argv[2]), sys.argv[3]


def filled(share):
    environment = Environment(loader=FileSystemLoader(folder), autoescape=True)
    environment.filters |= filters("en-GB")
    template = environment.get_template("index.html")
    with (folder / "movements.csv").open(encoding="utf-8") as file:
        for number, (account, own) in enumerate(groupby(csv.DictReader(file), lambda row: row["account"])):
            if number % 2 == share:
                rows = list(own)
                yield template.render(record=rows[0], rows=rows), folder / f"alone/{account}.pdf"


def with_weasyprint(share):
    from weasyprint import HTML
    from weasyprint.text.fonts import FontConfiguration

    fonts, images = FontConfiguration(), {}
    for html, target in filled(share):
        HTML(string=html, base_url=f"{folder}/").write_pdf(target, font_config=fonts, cache=images)


def with_chromium(share):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_path).new_page()
        page.goto((folder / "logo.svg").as_uri().removesuffix("logo.svg"))
        for html, target in filled(share):
            page.set_content(html)
            page.pdf(path=target, prefer_css_page_size=True, print_background=True)


(folder / "alone").mkdir()
loops = [Process(target=with_chromium if engine == "Chromium" else with_weasyprint, args=[n]) for n in (0, 1)]
for loop in loops:
    loop.start()
for loop in loops:
    loop.join()
sys.exit(any(loop.exitcode for loop in loops))
