"""Which conditional rules each engine applies, on a page area of 640 by 970 pixels."""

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
        ("@media (min-width: 640px)", False, True),
        ("@media (min-width: 641px)", False, False),
        ("@media print and (max-width: 40em)", False, True),
        ("@media screen and (max-width: 40em)", False, False),
        ("@media (600px < width <= 640px)", False, True),
        ("@media (height < 25cm)", False, False),
        ("@media (orientation: portrait)", False, True),
        ("@media (orientation: landscape)", False, False),
        ("@media ((width > 1000px) or (height > 900px))", False, True),
        ("@media (prefers-color-scheme: dark)", False, False),
        ("@media (prefers-color-scheme: light)", False, True),
        ("@supports (display: grid)", False, True),
        ("@supports not (display: grid)", False, False),
        ("@layer base", True, True),
    ],
)
def test_a_group_applies(rule, on_weasyprint, on_chromium):
    (group,) = css.parse_sheet(f"{rule} {{ p {{ color: red }} }}")
    assert [medium(engine).applies(group) for engine in (WEASYPRINT, CHROMIUM)] == [
        on_weasyprint,
        on_chromium,
    ]
