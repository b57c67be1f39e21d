"""WeasyPrint and Chromium behind one interface."""

from functools import cache

from pagebinder.contract.engine_name import EngineName
from pagebinder.engines.interface import Engine
from pagebinder.pdf.lean_import import import_pypdf_alone


@cache
def open_engine(name: EngineName) -> Engine:
    """One for each process. Each is slow to import, and a conversion needs only one."""
    if name == "Chromium":
        import_pypdf_alone()
        from pagebinder.engines.chromium.adapter import Chromium

        return Chromium()
    from pagebinder.engines.weasyprint.adapter import WeasyPrint

    return WeasyPrint()
