"""A quarter of pypdf's import goes to optional libraries, for features that pagebinder does not use."""

import sys
from importlib import import_module


def import_pypdf_alone() -> None:
    hidden = [name for name in ("fontTools", "PIL") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("pypdf")
    finally:
        for name in hidden:
            del sys.modules[name]
