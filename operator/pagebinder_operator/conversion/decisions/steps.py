"""Keeps one Job going for each step that a run needs now."""

from datetime import datetime, timedelta
from typing import NamedTuple

from pagebinder.contract.errors import ConversionError, Problem
from pagebinder_operator.conversion.decisions.decision import (
    CreateCompanions,
    Decision,
    DeleteJob,
    DiscardChunks,
    KeepDiagnostics,
    Log,
    RenewLinks,
    StartJobs,
    Warn,
)
from pagebinder_operator.conversion.decisions.facts import Cause, Facts, Setback, StepJob
from pagebinder_operator.conversion.decisions.room import (
    WAITING_FOR_NODE,
    node_overdue,
    quota_obstacle,
    within_quota,
)
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.jobs.retries import Retry, retry
from pagebinder_operator.jobs.states import UNSCHEDULABLE
from pagebinder_operator.jobs.task import Stage
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.view import Child

# A policy that refuses a pod leaves only an Event, which nothing here watches.
POD_EXPECTED_WITHIN = timedelta(seconds=3)
# A platform replaces borrowed keys at least five minutes before they end.
RENEW_LINKS_AFTER = timedelta(minutes=1)


class Work(NamedTuple):
    """The steps that a run needs now, all of one stage."""

    stage: Stage
    steps: list[str]
    # For a merge: the run that rendered each of its chunks.
    chunks: dict[str, str]


def decide_jobs(decision: Decision, conversion: Conversion, work: Work, facts: Facts, now: datetime) -> None:
    """Adds to the decision the Jobs to start or delete, or the error of a step that has no try left."""
    assert decision.status.run
    run = decision.status.run
    run.retries = {step: saved for step, saved in (run.retries or {}).items() if step in work.steps} or None
    due: list[Attempt] = []
    news: dict[str, Problem] = {}
    stuck: list[Child] = []
    under_way = 0
    for step in work.steps:
        latest = facts.jobs.get(step)
        if latest is None:
            saved = (run.retries or {}).get(step)
            first = Attempt(
                conversion=conversion.name, uid=conversion.uid, run=run.id, stage=work.stage, step=step
            )
            due.append(Attempt.model_validate_json(saved) if saved else first)
        elif latest.job.state.end:
            if _mend_inputs(decision, latest.job, work, now):
                return
            if following := _further_attempt(decision, conversion, latest.job, facts, now):
                due.append(following.attempt)
                if following.news:
                    news[step] = following.news
            if decision.setback:
                return
        else:
            under_way += 1
            if latest.job.state.started and latest.signed and now >= latest.signed + RENEW_LINKS_AFTER:
                decision.actions.append(RenewLinks(latest.job, work.chunks))
            if obstacle := _look_after(decision, latest, now):
                stuck.append(latest.job)
                # While its other pods run, a wait for room holds nothing up.
                if obstacle.reason != WAITING_FOR_NODE or not facts.is_at_work:
                    decision.obstacle = obstacle

    room = conversion.spec.chunking.parallelism - under_way
    if stuck:
        decision.is_stuck = True
        decision.actions += [DeleteJob(job) for job in _to_withdraw(stuck, facts)]
    elif due and room > 0:
        attempts, shortage = within_quota(due[:room], facts)
        if attempts:
            decision.actions.append(StartJobs(attempts, work.chunks, news))
        if shortage:
            # A change of the quota wakes it sooner.
            decision.wake_times.append(now + POD_EXPECTED_WITHIN)
            held = [one for one in due if one.step in facts.jobs and one not in attempts]
            _give_up_failed_jobs(decision, held, news)
            if not (attempts or held or under_way or facts.has_leaving_pod):
                decision.obstacle, decision.is_stuck = quota_obstacle(shortage), True


def _give_up_failed_jobs(decision: Decision, retries: list[Attempt], news: dict[str, Problem]) -> None:
    """Lets the failed Jobs of these retries go, since they count against a quota themselves.

    A Job carries its step's history, so the status takes that over. The Job is deleted once it is written.
    """
    run = decision.status.run
    assert run and decision.needed_steps is not None
    for attempt in retries:
        run.retries = (run.retries or {}) | {attempt.step: attempt.model_dump_json()}
        decision.needed_steps = [step for step in decision.needed_steps if step != attempt.step]
        if attempt.step in news:
            decision.actions.append(Warn(news[attempt.step]))


def _mend_inputs(decision: Decision, job: Child, work: Work, now: datetime) -> bool:
    """Has whatever a Job found damaged in the store made again. Returns whether there was any."""
    if not (failure := job.state.failure):
        return False
    if failure.has_lost_step:
        decision.setback = Setback(Cause.DATA_GONE, Problem(failure.reason, failure.message))
        return True
    # A pod wrote the list, so it counts only for the chunks that the pod was given.
    if damaged := work.chunks.keys() & failure.damaged_chunks:
        # Its report must not be held against the chunks that replace them.
        decision.actions += [DiscardChunks(damaged), DeleteJob(job)]
        decision.wake_times.append(now)
    return bool(damaged)


def _further_attempt(
    decision: Decision, conversion: Conversion, job: Child, facts: Facts, now: datetime
) -> Retry | None:
    """The attempt that follows a Job that has ended, if it is due. Else notes the wait, or the error."""
    assert facts.size
    failure = job.state.failure
    try:
        following = retry(job.attempt, job.state, facts.size, conversion.spec.backoff_limit)
    except ConversionError as error:
        # A screenshot would show what the PDF is meant to hide, or a record's data.
        if failure and failure.diagnostics and not conversion.is_encrypted and not conversion.delivery:
            decision.actions.append(KeepDiagnostics(job.attempt))
        decision.setback = Setback(Cause.FINAL, Problem(error.reason, error.message))
        return None
    if following.delay and job.state.at and job.state.at + following.delay > now:
        decision.wake_times.append(job.state.at + following.delay)
        if failure:
            decision.obstacle = Problem(failure.reason, f"{failure.message} (it will be tried again)")
        return None
    if failure and not following.news:
        decision.actions.append(Log(f"trying {job.attempt.job_name} again: {failure.message}"))
    return following


def _look_after(decision: Decision, latest: StepJob, now: datetime) -> Problem | None:
    """Sees to it that a Job that is under way can start, and returns what keeps it from that."""
    if not latest.job.state.started and not latest.has_companions:
        # The operator may have been stopped between creating the Job and its Secret.
        decision.actions.append(CreateCompanions(latest.job))
    stuck = latest.job.state.stuck
    if stuck and stuck.reason == UNSCHEDULABLE and now < (overdue := node_overdue(latest)):
        decision.wake_times.append(overdue)
        message = "a pod waits for others to make room on a node" if latest.last_room else stuck.message
        return Problem(WAITING_FOR_NODE, message)
    if latest.has_pod:
        return stuck
    decision.wake_times.append(now + POD_EXPECTED_WITHIN)
    if latest.refusal is None:
        return None
    return Problem(reason="PodRefused", message=f"a pod was refused: {latest.refusal}")


def _to_withdraw(stuck: list[Child], facts: Facts) -> list[Child]:
    """The stuck Jobs to delete: those with old settings, and all but the first if others wait for Jobs."""
    return [
        job
        for job in stuck
        if job.attempt.tuning != facts.pod_tuning or (facts.others_need_jobs and job is not stuck[0])
    ]
