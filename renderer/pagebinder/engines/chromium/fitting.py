"""Fits a window that Chromium has loaded, before it is printed."""

import msgspec
from playwright.sync_api import Page

from pagebinder.engines.chromium.scripts import script
from pagebinder.engines.fitting.fitter import Fitter
from pagebinder.engines.fitting.measures import LEAST_OPACITY, LONG_WORD, MENU_LINKS, MOST_OF_A_BAR, Measures
from pagebinder.exchange.layout import Fit

_MEASURING, _CHANGING = script("measuring"), script("changing")


def fit_window(page: Page, html: str, fit: Fit) -> None:
    """Measures and mends until everything fits, and flags the elements that still do not."""
    fitter = Fitter(fit)
    arguments = {
        "areas": {name: area for name, area in fit.areas.items() if not name or name in html},
        "firstArea": fit.first_area,
        "longWord": LONG_WORD,
        "leastOpacity": LEAST_OPACITY,
        "mostOfBar": MOST_OF_A_BAR,
        "menuLinks": MENU_LINKS,
        "hasShadows": "shadowrootmode" in html or "<iframe" in html,
        "skipsContent": "content-visibility" in html,
        "mayHaveBars": "fixed" in html,
    }
    while changes := fitter.changes(msgspec.json.decode(page.evaluate(_MEASURING, arguments), type=Measures)):
        page.evaluate(_CHANGING, msgspec.to_builtins({"changes": changes, "losses": []}))
    if fitter.losses:
        page.evaluate(_CHANGING, msgspec.to_builtins({"changes": [], "losses": fitter.losses}))
