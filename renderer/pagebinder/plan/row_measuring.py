"""Has each long table measured once, so that windows carry only its widest rows and its pages can be told."""

from pathlib import Path

from pagebinder.exchange.findings import Findings
from pagebinder.plan.planner import Planned
from pagebinder.tables.measuring import LongTable, measure_table
from pagebinder.tables.pages import SHARED_FROM_CHUNKS
from pagebinder.workers.pool import Workers


def measure_tables(planned: Planned, assets: Path, workers: Workers) -> Findings:
    """Returns the findings that the first round starts from."""
    plan, flow = planned.plan, planned.plan.flow
    weights = flow.running_weights()
    measuring = {}
    for table, rows in planned.rows.items():
        if flow.containers[table].is_sampled:
            own = flow.slice(rows[0], rows[-1] + 1, {})
            measuring[table] = workers.submit(
                measure_table,
                LongTable(own, planned.shaping, plan.options, plan.unknown_number, assets),
                needs_heights=weights[rows[-1]] - weights[rows[0]] >= SHARED_FROM_CHUNKS * plan.chunk_limit,
            )
    findings = Findings(dict(planned.rows))
    for table, future in measuring.items():
        widest_rows, heights = future.result()
        findings.widest_rows[table] = [planned.rows[table][index] for index in widest_rows]
        if heights:
            findings.heights[table] = heights
    return findings
