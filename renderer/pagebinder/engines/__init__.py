"""WeasyPrint and Chromium behind one interface."""

from functools import cache

from pagebinder.engines.base import Engine
from pagebinder.spec import EngineName


@cache
def open_engine(name: EngineName) -> Engine:
    """One for each process. Each is slow to import, and a conversion needs only one."""
    if name == "Chromium":
        from pagebinder.engines.chromium import Chromium

        return Chromium()
    from pagebinder.engines.weasyprint import WeasyPrint

    return WeasyPrint()
