"""exchange/attributes.py is the one list of pagebinder's attributes."""

import re
from pathlib import Path

import pagebinder
from pagebinder.exchange import attributes

PACKAGE = Path(pagebinder.__file__).parent


def test_no_other_module_spells_an_attribute():
    spelling = [path.name for path in PACKAGE.rglob("*.py") if "data-pb-" in path.read_text()]
    assert spelling == ["attributes.py"]


def test_scripts_use_only_listed_attributes():
    scripts = "".join(path.read_text() for path in PACKAGE.rglob("*.js"))
    used = {f"data-pb-{name.lower()}" for name in re.findall(r"(?:data-pb-|\bpb(?=[A-Z]))(\w+)", scripts)}
    assert attributes.MARK in used
    assert used <= {value for name, value in vars(attributes).items() if name.isupper()}
