"""Which of a conversion's Jobs and chunks are of no more use."""

from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.view import Child, Summary


def unneeded_jobs(conversion: Conversion, jobs: list[Child], needed_steps: list[str] | None) -> list[Child]:
    """The Jobs to delete. With no `needed_steps`, each step of a run that is under way keeps its latest."""
    run = conversion.status.run
    # The latest attempt carries the step's history, and a sidecar would keep an earlier one's pod running.
    latest = {
        (job.attempt.run, job.attempt.step): job
        for job in sorted(jobs, key=lambda job: job.attempt.number)
        if not job.deleting
    }

    def is_needed(job: Child) -> bool:
        if conversion.finished or conversion.deleted_at or not run or job.attempt.run != run.id:
            return False
        if job is not latest[run.id, job.attempt.step]:
            return False
        return needed_steps is None or job.attempt.step in needed_steps

    return [job for job in jobs if not job.deleting and not is_needed(job)]


def chunks_to_keep(conversion: Conversion, used: set[str] | None, sharers: list[Summary]) -> set[str] | None:
    """The chunks that stay in a finished conversion's cache, or None to leave the cache as it is.

    `used` are those of a run that has just succeeded. `sharers` are the runs of its schedule.
    """
    others = [other for other in sharers if other.uid != conversion.uid and not other.deleting]
    if any(not other.has_verdict for other in others):
        return None
    if conversion.keeps_cache:
        return used
    if any(other.phase == "Succeeded" for other in others):
        return None
    return set()
