"""WeasyPrint and Chromium behind one interface."""

from functools import cache
from pathlib import Path

from pagebinder.engine_name import EngineName
from pagebinder.engines.base import Engine, Options
from pagebinder.engines.lean_import import import_pypdf_alone
from pagebinder.source.assets import Assets


@cache
def open_engine(name: EngineName) -> Engine:
    """One for each process. Each is slow to import, and a conversion needs only one."""
    if name == "Chromium":
        import_pypdf_alone()
        from pagebinder.engines.chromium import Chromium

        return Chromium()
    from pagebinder.engines.weasyprint import WeasyPrint

    return WeasyPrint()


def widest_rows(html: str, options: Options, assets: Path) -> list[int]:
    """`Engine.widest_rows`, in a form that can be sent to a worker."""
    return open_engine(options.engine).widest_rows(html, options, Assets.load(assets))
