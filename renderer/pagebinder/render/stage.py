"""The render stage. It stands apart from the others, so that its processes load no planner and no merger."""

from pathlib import Path

from pagebinder.contract.errors import naming
from pagebinder.exchange import progress
from pagebinder.exchange.assets import ASSETS_FOLDER, Assets
from pagebinder.exchange.storage import load, save
from pagebinder.exchange.task import REPORT_FILE, TASKS_FOLDER, Task
from pagebinder.render.chunk import ChunkRenderer


def render(key: str, *, plan: Path, ordered_by: Path, out: Path, cores: int, shrink: int = 0) -> None:
    """Renders the chunk with this key into `out`, with a folder for each of its tasks.

    `shrink` halves the window that many times.
    """
    for number, task in enumerate(load(ordered_by / TASKS_FOLDER / key, list[Task])):
        folder, name = out / str(number), f"{key}/{number}"
        folder.mkdir()
        with naming(task.name):
            assets = Assets.load(plan / ASSETS_FOLDER, task.options.asset_index)
            report = ChunkRenderer(task, assets, folder, shrink=shrink, overlaps=cores > 1).render(name)
        progress.chunk_has(name, sum(len(window.pages) for window in report.windows), is_finished=True)
        save(folder / REPORT_FILE, report)
