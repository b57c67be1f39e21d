"""The render stage, for a chunk of a document or of a batch. Only the second loads a planner and a merger."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pagebinder.exchange.task import TASKS_FOLDER
from pagebinder.render import stage

if TYPE_CHECKING:
    from pagebinder.contract.steps import Secret


def render(
    key: str,
    *,
    plan: Path,
    ordered_by: Path,
    out: Path,
    cores: int,
    shrink: int,
    secrets: Mapping[str, "Secret"],
) -> None:
    file = ordered_by / TASKS_FOLDER / key
    with file.open("rb") as task:
        is_list = task.read(1) == b"["
    if is_list:
        stage.render(key, plan=plan, ordered_by=ordered_by, out=out, cores=cores, shrink=shrink)
    else:
        from pagebinder.driver.records import render_records

        render_records(file, plan, out, secrets)
