"""Lets the engine measure a long table's candidate rows once, so that windows carry only the widest."""

from pathlib import Path

from pagebinder.exchange.flow import Flow
from pagebinder.exchange.placeholders import fill
from pagebinder.exchange.plan import Plan
from pagebinder.exchange.window import window_html
from pagebinder.workers.errands import widest_rows
from pagebinder.workers.pool import Workers


def hold_auditions(
    plan: Plan, candidates: dict[int, list[int]], assets: Path, workers: Workers
) -> dict[int, list[int]]:
    """The witnesses of each table."""
    trials = {
        table: workers.submit(
            widest_rows, fill(_html(plan.flow, table, rows), {}, plan.blank), plan.options, assets
        )
        for table, rows in candidates.items()
        if plan.flow.containers[table].is_sampled
    }
    return candidates | {
        table: sorted({*candidates[table][:2], candidates[table][-1], *trial.result()})
        for table, trial in trials.items()
    }


def _html(flow: Flow, table: int, rows: list[int]) -> str:
    """A window on the first two rows, followed by the others, which are numbered as in the whole flow."""
    part = flow.slice(rows[0], rows[0] + 2, {table: rows})
    carried = [item for item in part.containers[part.table_at(0) or 0].carried if item.is_witness]
    for index, item in list(zip(rows, carried, strict=True))[1:-1]:
        item.html = item.html.replace(" data-pb-witness", f' data-pb-row="{index}"', 1)
    return window_html(part, 1, 2, ())
