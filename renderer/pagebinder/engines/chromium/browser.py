"""Starts the system's Chromium, for running scripts and for printing."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from pagebinder.contract.errors import ConversionError, Reason

# The headless shell starts in about half the time of the full browser.
_COMMANDS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_FLAGS = (
    # Hinting snaps glyph advances to screen pixels, which spaces printed text unevenly.
    "--font-render-hinting=none",
    # Only the proxy resolves names, so a DNS prefetch cannot carry anything out.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # The headless shell and the full browser each read one of these two.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-gpu",
)


def find_browser() -> str:
    chosen = os.environ.get("PAGEBINDER_CHROMIUM")
    # Where `playwright install` puts it, for systems that package no Chromium.
    downloaded = Path.home().glob(".cache/ms-playwright/chromium_headless_shell-*/*/*headless?shell")
    for command in [chosen] if chosen else [*_COMMANDS, *sorted(map(str, downloaded), reverse=True)]:
        if path := shutil.which(command):
            return path
    raise ConversionError(
        Reason.RENDER_FAILED, "Chromium was not found: install it, or set PAGEBINDER_CHROMIUM to its path"
    )


def browser_version() -> str:
    command = [find_browser(), "--version"]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout


def launch_options(proxy: str, *flags: str) -> dict[str, Any]:
    """Builds Playwright's launch options. Every connection goes to `proxy`, those to loopback too."""
    return {"executable_path": find_browser(), "args": [*_FLAGS, *flags], "proxy": {"server": proxy}}
