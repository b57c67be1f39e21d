"""What /metrics shows. No label holds a conversion's name, so the number of series stays fixed."""

from collections import Counter as Tally
from typing import get_args

from prometheus_client import Counter, Gauge, Histogram

from pagebinder.contract.status import Phase
from pagebinder_operator.runtime.turns import Turns
from pagebinder_operator.runtime.view import View

CONVERSIONS = Gauge("pagebinder_conversions", "Conversions in each phase.", ["phase"])
ACTIVE_JOBS = Gauge("pagebinder_active_jobs", "Jobs that have not ended.")
FINISHED = Counter("pagebinder_conversions_finished", "Runs that ended: Succeeded, or the error.", ["reason"])
DURATION = Histogram(
    "pagebinder_conversion_seconds",
    "From the start of a run that succeeded to its end.",
    buckets=(2, 5, 10, 20, 40, 80, 160, 320, 640, 1280, 3600),
)
PAGES = Counter("pagebinder_pages", "Pages published.")
JOBS_STARTED = Counter("pagebinder_jobs_started", "Jobs created.", ["stage"])
RECONCILE_ERRORS = Counter("pagebinder_reconcile_errors", "Reconciles that failed and were tried again.")


def refresh(view: View, turns: Turns) -> None:
    phases = Tally(summary.phase for summary in view.conversions.values())
    for phase in get_args(Phase):
        CONVERSIONS.labels(phase).set(phases[phase])
    ACTIVE_JOBS.set(turns.active_jobs().total())
