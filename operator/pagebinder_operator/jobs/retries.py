"""What to try after an attempt that did not succeed, and when."""

from datetime import timedelta
from typing import NamedTuple

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.states import AttemptState, End
from pagebinder_operator.jobs.task import Failure

# 15 + 30 + 60 s: the default of three further tries outlasts a source that is down for a minute.
FIRST_DELAY = timedelta(seconds=15)
LONGEST_DELAY = timedelta(minutes=5)
# With no more memory to give, an eighth of the window is the last thing to try.
MAX_SHRINK = 3
# Long enough for a pod's own status to arrive after its Job's.
POD_STATUS_DELAY = timedelta(seconds=2)
# By then the request has long reached the limit.
_MOST_EVICTIONS = 20
_MIB = 2**20


class Retry(NamedTuple):
    attempt: Attempt
    # From the end of the attempt before it.
    delay: timedelta
    # For an Event. A fault has none, since the conditions tell of it during the delay.
    news: Problem | None = None


def retry(attempt: Attempt, state: AttemptState, size: Size, backoff_limit: int) -> Retry:
    """The next attempt and how long to wait before it. Raises the final error if there is none."""
    if not state.failure:
        return _after_interruption(attempt, size, is_evicted=state.end == End.EVICTED)
    if state.failure.reason == Reason.OUT_OF_MEMORY:
        return _after_overrun(attempt, size)
    return _after_fault(attempt, state.failure, backoff_limit)


def _after_interruption(attempt: Attempt, size: Size, *, is_evicted: bool) -> Retry:
    following = _following(attempt, interruptions=attempt.interruptions + 1)
    news = Problem("Interrupted", f"the pod of {attempt.job_name} was evicted or deleted, and is run again")
    if is_evicted:
        # A kubelet evicts first those that use more than they asked for.
        following = following.model_copy(update={"evictions": min(attempt.evictions + 1, _MOST_EVICTIONS)})
        request = size.memory_request(following.overruns, following.evictions) // _MIB
        message = f"the node of {attempt.job_name} ran short, so it is run again and asks for {request} MiB"
        news = Problem("Evicted", message)
    return Retry(following, _doubled(POD_STATUS_DELAY, attempt.interruptions), news)


def _after_overrun(attempt: Attempt, size: Size) -> Retry:
    had, gets = size.memory(attempt.overruns), size.memory(attempt.overruns + 1)
    changes = [f"{gets // _MIB} MiB"] if gets > had else []
    if attempt.stage == "render" and attempt.overruns < MAX_SHRINK:
        changes.append("half the window")
    if not changes:
        message = (
            f"the {attempt.stage} step needs more than {had // _MIB} MiB of memory: "
            f"raise {size.most_memory.source}, or lower spec.chunking.pages"
        )
        raise ConversionError(Reason.OUT_OF_MEMORY, message)
    message = (
        f"{attempt.job_name} ran out of memory at {had // _MIB} MiB, "
        f"and is run again with {' and '.join(changes)}"
    )
    following = _following(attempt, overruns=attempt.overruns + 1)
    return Retry(following, timedelta(), Problem("MemoryRetry", message))


def _after_fault(attempt: Attempt, failure: Failure, backoff_limit: int) -> Retry:
    delay = _doubled(FIRST_DELAY, max(attempt.number - attempt.overruns - attempt.interruptions, 0))
    if failure.reason == Reason.STORAGE_UNAVAILABLE and failure.transient:
        # An absent store is no fault of the conversion's, and only `timeout` ends the wait for it.
        return Retry(_following(attempt), delay)
    if not failure.transient or attempt.faults >= backoff_limit:
        raise ConversionError(failure.reason, failure.message)
    return Retry(_following(attempt, faults=attempt.faults + 1), delay)


def _following(attempt: Attempt, **changes: int) -> Attempt:
    return attempt.model_copy(update={"number": attempt.number + 1, **changes})


def _doubled(delay: timedelta, times: int) -> timedelta:
    return min(delay * (1 << min(times, 10)), LONGEST_DELAY)
