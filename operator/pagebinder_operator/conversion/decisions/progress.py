"""Takes an unfinished run as far as it can go now. What it needs next follows from what exists."""

from datetime import datetime, timedelta

from pagebinder.contract.errors import Problem, Reason
from pagebinder.contract.status import PROGRESS_SECONDS, ChunkCounts, Progress, stamp
from pagebinder.contract.steps import MAX_ROUNDS
from pagebinder_operator.conversion.decisions.decision import Decision, Publish
from pagebinder_operator.conversion.decisions.facts import Admission, Cause, Facts, Setback
from pagebinder_operator.conversion.decisions.phase import set_phase
from pagebinder_operator.conversion.decisions.runs import deadline
from pagebinder_operator.conversion.decisions.steps import Work, decide_jobs
from pagebinder_operator.resources.conversion import Conversion, ConversionStatus

# A little more often than pods report, so that no report is missed.
LOOK_AGAIN_AFTER = timedelta(seconds=PROGRESS_SECONDS - 1)


def decide(conversion: Conversion, facts: Facts, now: datetime) -> Decision:
    """Records what is done, and chooses between waiting, running Jobs and publishing."""
    status = conversion.status.model_copy(deep=True)
    assert status.run
    decision = Decision(status, setback=facts.setback)
    _record_admission(status, facts)
    if facts.new_folder:
        status.run.steps.append(facts.new_folder)
    if facts.setback or not status.start_time:
        return decision

    status.progress = _progress(facts)
    if facts.outcomes:
        _record_outcomes(status, facts)
        last = facts.outcomes[-1]
        if last.result:
            decision.actions.append(Publish(last.result))
            decision.used_chunks, decision.error = facts.ordered_chunks, last.error
        elif last.error:
            decision.setback = Setback(Cause.FINAL, last.error)
        if last.is_final:
            return decision
    if len(facts.outcomes) > MAX_ROUNDS:
        message = f"the pages did not settle in {MAX_ROUNDS} rounds"
        decision.setback = Setback(Cause.FINAL, Problem(Reason.RENDER_FAILED, message))
        return decision

    work = _next_work(facts)
    set_phase(status, work.stage)
    decision.needed_steps = work.steps
    if facts.is_at_work:
        decision.wake_times.append(now + LOOK_AGAIN_AFTER)
    if now < deadline(status, conversion.spec.timeout):
        decide_jobs(decision, conversion, work, facts, now)
    return decision


def _record_admission(status: ConversionStatus, facts: Facts) -> None:
    assert status.run
    if facts.admission == Admission.DEPENDENCY_MISSING:
        status.run.waiting_since = status.run.waiting_since or stamp(facts.time)
    elif facts.admission == Admission.NO_TURN:
        status.run.waiting_since = None
    elif facts.admission == Admission.GRANTED:
        status.run.waiting_since = None
        status.run.image = facts.image
        status.start_time = stamp(facts.time)
        set_phase(status)


def _progress(facts: Facts) -> Progress | None:
    """Adds up what the pods have said. Only a pod that works alone has its activity shown."""
    if not (reports := facts.last_reports + facts.reports):
        return None
    is_alone = len(facts.reports) == len(facts.jobs) == 1
    return Progress(
        pages=sum(report.pages for report in reports),
        activity=facts.reports[0].activity if is_alone else None,
        update_time=max(report.update_time for report in reports),
    )


def _record_outcomes(status: ConversionStatus, facts: Facts) -> None:
    assert status.run
    last = facts.outcomes[-1]
    status.engine, status.engine_reason = last.engine, last.engine_reason
    status.cuts, status.notes, status.records = last.cuts, last.notes, last.records
    status.warnings, status.warning_count = last.warnings, last.warning_count
    if ordered := facts.ordered_chunks:
        runs = [facts.rendered[chunk] for chunk in ordered if chunk in facts.rendered]
        reused = len(runs) - runs.count(status.run.id)
        status.chunks = ChunkCounts(total=len(ordered), done=len(runs), reused=reused)
    else:
        # A small document is its own one chunk, rendered by the plan's Job.
        status.chunks = ChunkCounts(total=1, done=1, reused=0)


def _next_work(facts: Facts) -> Work:
    """The plan, then the chunks that the latest outcome asks for, and then their merge."""
    number = str(len(facts.outcomes))
    if not facts.outcomes:
        return Work("plan", [number], {})
    wanted = dict.fromkeys(facts.outcomes[-1].chunks)
    if missing := [chunk for chunk in wanted if chunk not in facts.rendered]:
        return Work("render", missing, {})
    return Work("merge", [number], {chunk: facts.rendered[chunk] for chunk in wanted})
