"""Finds an engine by its name."""

from functools import cache
from importlib import import_module

from pagebinder.contract.engine_name import EngineName
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.interface import Engine
from pagebinder.engines.weasyprint.traits import WEASYPRINT

TRAITS = {traits.name: traits for traits in (WEASYPRINT, CHROMIUM)}


@cache
def open_engine(name: EngineName) -> Engine:
    """Starts the engine, once in each process. Each is slow to import, and a conversion needs only one."""
    engine: Engine = import_module(TRAITS[name].adapter).start()
    return engine
