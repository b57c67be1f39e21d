"""The render stage. It stands apart from the others, so that its processes load no planner and no merger."""

from pathlib import Path

from pagebinder.exchange import progress
from pagebinder.exchange.assets import ASSETS_FOLDER, Assets
from pagebinder.exchange.storage import load, save
from pagebinder.exchange.task import REPORT_FILE, TASKS_FOLDER, Task
from pagebinder.render.chunk import ChunkRenderer


def render(key: str, *, plan: Path, ordered_by: Path, out: Path, cores: int, shrink: int = 0) -> None:
    """Renders the chunk with this key into `out`. `shrink` halves the window that many times."""
    task = load(ordered_by / TASKS_FOLDER / key, Task)
    renderer = ChunkRenderer(task, Assets.load(plan / ASSETS_FOLDER), out, shrink=shrink, overlaps=cores > 1)
    report = renderer.render()
    progress.chunk_has(out.name, sum(len(window.pages) for window in report.windows), is_finished=True)
    save(out / REPORT_FILE, report)
