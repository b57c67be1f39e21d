"""Which conditional rules each engine applies, on a page area of 640 by 970 pixels. None: it is asked."""

import pytest

from pagebinder import css
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.weasyprint.traits import WEASYPRINT
from tests.support.flows import medium


@pytest.mark.parametrize(
    ("rule", "on_weasyprint", "on_chromium"),
    [
        ("@media print", True, True),
        ("@media screen", False, False),
        ("@media only print", True, True),
        ("@media screen, ALL", True, True),
        ("@media not screen", False, True),
        ("@media (min-width: 639px)", False, True),
        ("@media (min-width: 641px)", False, None),
        ("@media (min-width: 644px)", False, False),
        ("@media print and (max-width: calc(40em + 5px))", False, True),
        ("@media screen and (max-width: 40em)", False, False),
        ("@media (600px < width <= 650px)", False, True),
        ("@media (height < 25cm)", False, False),
        ("@media (orientation: portrait)", False, True),
        ("@media (orientation: landscape)", False, False),
        ("@media ((width > 1000px) or (height > 900px))", False, True),
        ("@media (prefers-color-scheme: dark)", False, False),
        ("@media (prefers-color-scheme: light)", False, True),
        ("@supports (display: grid)", False, True),
        ("@supports not (display: grid)", False, False),
        ("@media", True, True),
        ("@media print, (min-width: 1px)", False, True),
        ("@media screen, only print", False, True),
        ("@media print,", False, True),
        ("@media print and (color)", False, True),
        ("@media not print and (color)", False, False),
        ("@media not (forced-colors: active)", False, True),
        ("@media (hover: hover)", False, None),
        ("@media screen and (hover: hover)", False, False),
        ("@media not screen and (bogus)", False, None),
        ("@media (bogus) or (color)", False, True),
        ("@media (color) and (color) or (color)", False, None),
        ("@media print (color)", False, None),
        ("@media (min-width > 5px)", False, None),
        ("@media (5px < width > 9px)", False, None),
        ("@media (min-width: 50vw)", False, None),
        ("@media (min-device-width: 5px)", False, None),
        ("@supports (display: -ms-grid) or (position: sticky)", False, True),
        ("@supports (display: grid) and (not (--a: b))", False, False),
        ("@supports (display: bogus)", False, None),
        ("@supports (aspect-ratio: 1)", False, None),
        ("@supports selector(:has(a))", False, None),
        ("@container (width > 5px)", False, None),
        ("@layer base", True, True),
    ],
)
def test_a_group_applies(rule, on_weasyprint, on_chromium):
    (group,) = css.parse_sheet(f"{rule} {{ p {{ color: red }} }}")
    assert [medium(engine).verdict(group) for engine in (WEASYPRINT, CHROMIUM)] == [
        on_weasyprint,
        on_chromium,
    ]
