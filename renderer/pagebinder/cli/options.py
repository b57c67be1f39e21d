"""The arguments of `pagebinder convert`."""

from dataclasses import dataclass
from pathlib import Path

from pagebinder.contract.engine_name import EngineChoice


@dataclass(frozen=True)
class Options:
    sources: list[str]
    spec_file: Path | None
    select: str | None
    follow: str | None
    data: str | None
    output: Path
    engine: EngineChoice | None
    toc: bool
    page_numbers: bool
    css: Path | None
    strict: bool
    encrypt: bool
    secrets: list[str]
    assignments: list[str]
    cache: Path | None
    allow_network: list[str]
    root: Path | None
    as_json: bool
    is_quiet: bool
