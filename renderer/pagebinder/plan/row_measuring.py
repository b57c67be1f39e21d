"""Lets the engine measure a long table's candidate rows once, so that windows carry only the widest."""

from pathlib import Path

from pagebinder.exchange.attributes import ROW, WIDEST_ROW
from pagebinder.exchange.flow import Flow
from pagebinder.exchange.placeholders import fill
from pagebinder.exchange.plan import Plan
from pagebinder.exchange.window import window_html
from pagebinder.workers.errands import measure_rows
from pagebinder.workers.pool import Workers


def find_widest_rows(
    plan: Plan, candidates: dict[int, list[int]], assets: Path, workers: Workers
) -> dict[int, list[int]]:
    """Narrows each long table's candidates down to the rows that the engine finds widest."""
    measured = {
        table: workers.submit(
            measure_rows, fill(_html(plan.flow, table, rows), {}, plan.unknown_number), plan.options, assets
        )
        for table, rows in candidates.items()
        if plan.flow.containers[table].is_sampled
    }
    return candidates | {
        table: sorted({*candidates[table][:2], candidates[table][-1], *rows_found.result()})
        for table, rows_found in measured.items()
    }


def _html(flow: Flow, table: int, rows: list[int]) -> str:
    """Writes a window on the first two rows, followed by the others under their numbers in the flow."""
    part = flow.slice(rows[0], rows[0] + 2, {table: rows})
    carried = [item for item in part.containers[part.table_at(0) or 0].carried if item.is_widest_row]
    for index, item in list(zip(rows, carried, strict=True))[1:-1]:
        item.html = item.html.replace(f" {WIDEST_ROW}", f' {ROW}="{index}"', 1)
    return window_html(part, 1, 2, ())
