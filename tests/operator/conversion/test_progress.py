"""Which run a conversion is on, and which Jobs that needs."""

import pytest

from pagebinder.contract.errors import Problem, Reason
from pagebinder.contract.status import Progress, stamp
from pagebinder.contract.steps import MAX_ROUNDS
from pagebinder_operator.conversion.decisions.decision import (
    DeleteJob,
    DiscardChunks,
    DiscardEarlierRuns,
    Log,
    Publish,
    StartJobs,
)
from pagebinder_operator.conversion.decisions.facts import Admission, Cause, StepJob
from pagebinder_operator.conversion.decisions.progress import decide
from pagebinder_operator.conversion.decisions.runs import choose_run
from pagebinder_operator.jobs.quotas import Rules
from pagebinder_operator.jobs.states import AttemptState, End
from pagebinder_operator.jobs.task import Failure
from pagebinder_operator.resources.conversion import Conversion
from tests.operator.builders import TIME, body, quota
from tests.operator.conversion.situations import (
    IMAGE,
    PDF,
    RUN,
    A,
    B,
    C,
    at,
    conversion,
    facts,
    job,
    outcome,
    setback,
)

STUCK = AttemptState(stuck=Problem("Unschedulable", ""))
ORDERED = [outcome(A, B, C)]


def failed(reason=Reason.RENDER_FAILED, **more):
    return AttemptState(End.FAILED, at(0), Failure(reason=reason, message="why", **more))


def told(actions):
    """Each action in short: `render a0` starts attempt 0 at chunk A."""
    words = []
    for action in actions:
        if isinstance(action, StartJobs):
            words += [f"{one.stage} {one.step[0]}{one.number}" for one in action.attempts]
        elif hasattr(action, "job"):
            words.append(f"{type(action).__name__} {action.job.attempt.step[0]}")
        elif not isinstance(action, Log):
            words.append(type(action).__name__)
    return words


@pytest.mark.parametrize(
    ("phase", "edit", "image", "is_new"),
    [
        ("Rendering", None, IMAGE, False),
        ("Rendering", None, "newer", True),
        ("Queued", None, "newer", False),
        ("Succeeded", None, "newer", False),
        ("Succeeded", {"revision": "2"}, IMAGE, True),
        ("Rendering", {"revision": "2"}, IMAGE, True),
        ("Succeeded", {"timeout": "2h"}, IMAGE, False),
        ("Rendering", {"timeout": "2h"}, IMAGE, False),
        ("Failed", {"timeout": "2h"}, IMAGE, True),
        ("Failed", {"ttlSecondsAfterFinished": 5}, IMAGE, False),
    ],
)
def test_when_a_new_run_begins(phase, edit, image, is_new):
    resource = conversion(phase).body
    if edit:
        resource["spec"] |= edit
        resource["metadata"]["generation"] = 2
    before = Conversion(resource)
    decision = choose_run(before, image, "system/pagebinder", at(5))
    status = decision.status
    expected = (True, "Queued", [DiscardEarlierRuns()]) if is_new else (False, phase, [])
    assert (status.run.id != RUN, status.phase, decision.actions) == expected
    assert (status.observed_generation, status.result) == (before.generation, before.status.result)


def test_a_first_run_is_the_same_whenever_it_is_decided():
    early, late = (choose_run(Conversion(body()), IMAGE, "", at(seconds)) for seconds in (1, 99))
    assert early == late
    assert (early.status.run.queue_time, early.actions) == (TIME, [])


@pytest.mark.parametrize(
    ("admission", "waited", "phase", "waiting_since", "actions"),
    [
        (Admission.DEPENDENCY_MISSING, None, "Queued", TIME, []),
        (Admission.DEPENDENCY_MISSING, stamp(at(-9)), "Queued", stamp(at(-9)), []),
        (Admission.NO_TURN, TIME, "Queued", None, []),
        (Admission.GRANTED, TIME, "Planning", None, ["plan 00"]),
    ],
)
def test_leaving_the_queue(admission, waited, phase, waiting_since, actions):
    decision = decide(conversion("Queued", {"waitingSince": waited}), facts(admission=admission), at(1))
    status = decision.status
    assert (status.phase, status.run.waiting_since, told(decision.actions)) == (phase, waiting_since, actions)


@pytest.mark.parametrize(
    ("found", "phase", "actions", "needed"),
    [
        (facts(), "Planning", ["plan 00"], ["0"]),
        (facts(job("0", stage="plan")), "Planning", [], ["0"]),
        (facts(outcomes=ORDERED), "Rendering", ["render a0", "render b0"], [A, B, C]),
        (facts(outcomes=[outcome(A, A)]), "Rendering", ["render a0"], [A]),
        (facts(job(B), outcomes=ORDERED, rendered={A: RUN}), "Rendering", ["render c0"], [B, C]),
        (facts(job(B), job(C), outcomes=ORDERED), "Rendering", [], [A, B, C]),
        (facts(outcomes=[outcome(A)], rendered={A: RUN}), "Merging", ["merge 10"], ["1"]),
        (facts(outcomes=[outcome(A), outcome(A, B)], rendered={A: RUN}), "Rendering", ["render b0"], [B]),
        (facts(outcomes=[outcome(result=PDF)]), "Planning", ["Publish"], None),
        (facts(setback=setback(Cause.TRANSIENT)), "Planning", [], None),
    ],
)
def test_what_comes_next(found, phase, actions, needed):
    before = conversion(chunking={"parallelism": 2})
    decision = decide(before, found, at(1))
    assert (decision.status.phase, told(decision.actions), decision.needed_steps) == (phase, actions, needed)
    assert before.status == Conversion(before.body).status


@pytest.mark.parametrize(
    ("latest", "seconds", "actions", "obstacle", "wakes"),
    [
        (job(A, failed(transient=True)), 14, [], "RenderFailed", [at(15)]),
        (job(A, failed(transient=True)), 15, ["render a1"], None, []),
        (job(A, failed(Reason.OUT_OF_MEMORY)), 0, ["render a1"], None, []),
        (job(A, AttemptState(End.INTERRUPTED, at(0))), 1, [], None, [at(2)]),
        (StepJob(job(A, AttemptState()), has_companions=False), 1, ["CreateCompanions a"], None, []),
        (StepJob(job(A), has_companions=False), 1, [], None, [at(5)]),
        (StepJob(job(A, AttemptState()), has_pod=False), 1, [], None, [at(4)]),
        (StepJob(job(A, AttemptState()), has_pod=False, refusal="quota"), 5, [], "PodRefused", [at(8)]),
        (job(A, STUCK), 1, [], "WaitingForNode", [at(300)]),
        (job(A, STUCK), 300, [], "Unschedulable", []),
        (StepJob(job(A, STUCK), last_room=at(290)), 300, [], "WaitingForNode", [at(590)]),
        (StepJob(job(A, STUCK), last_room=at(-9)), 300, [], "Unschedulable", []),
        (job(A, STUCK, tuning="earlier"), 1, ["DeleteJob a"], "WaitingForNode", [at(300)]),
        (StepJob(job(A), signed=at(0)), 59, [], None, [at(63)]),
        (StepJob(job(A), signed=at(0)), 60, ["RenewLinks a"], None, [at(64)]),
        (StepJob(job(A, AttemptState()), signed=at(0)), 60, [], None, []),
        # The time is up.
        (job(A, failed(transient=True)), 600, [], None, []),
    ],
)
def test_a_job_that_has_not_succeeded(latest, seconds, actions, obstacle, wakes):
    decision = decide(conversion(), facts(latest, outcomes=[outcome(A)]), at(seconds))
    reason = decision.obstacle.reason if decision.obstacle else None
    assert (told(decision.actions), reason, decision.wake_times) == (actions, obstacle, wakes)


def test_a_wait_for_a_node_is_no_obstacle_while_another_pod_works():
    decision = decide(conversion(), facts(job(A), job(B, STUCK), outcomes=ORDERED), at(1))
    assert (decision.actions, decision.obstacle) == ([], None)


@pytest.mark.parametrize(("others_wait", "actions"), [(False, []), (True, ["DeleteJob b"])])
def test_stuck_jobs_get_no_company_and_make_room(others_wait, actions):
    found = facts(job(A, STUCK), job(B, STUCK), outcomes=ORDERED, others_need_jobs=others_wait)
    decision = decide(conversion(chunking={"parallelism": 8}), found, at(1))
    assert (told(decision.actions), decision.is_stuck) == (actions, True)


@pytest.mark.parametrize(
    ("pdf", "actions"), [({}, ["KeepDiagnostics"]), ({"encryption": {"secretRef": {"name": "a"}}}, [])]
)
def test_a_step_with_no_try_left_ends_the_run(pdf, actions):
    found = facts(job(B, failed(Reason.SCRIPT_ERROR, diagnostics=True)), outcomes=ORDERED)
    decision = decide(conversion(pdf=pdf), found, at(1))
    assert (told(decision.actions), decision.setback) == (actions, setback(Cause.FINAL, "ScriptError"))


@pytest.mark.parametrize(
    ("hard", "used", "more", "actions", "obstacle"),
    [
        (9, 0, {}, ["render a0", "render b0", "render c0"], None),
        (3, 1, {}, ["render a0", "render b0"], None),
        (3, 1, {"awaited_pods": 1}, ["render a0"], None),
        (1, 1, {}, [], "WaitingForQuota"),
        (1, 1, {"has_leaving_pod": True}, [], None),
        (0, 0, {}, [], "QuotaTooSmall"),
    ],
)
def test_only_jobs_that_fit_the_quota_start(hard, used, more, actions, obstacle):
    rules = Rules(quotas=[quota({"pods": hard}, {"pods": used})])
    decision = decide(conversion(), facts(outcomes=ORDERED, rules=rules, **more), at(1))
    assert (told(decision.actions), decision.obstacle and decision.obstacle.reason) == (actions, obstacle)
    assert bool(decision.wake_times) == (len(actions) < 3)


def test_a_quota_that_its_own_pod_fills_is_no_obstacle():
    rules = Rules(quotas=[quota({"pods": 1}, {"pods": 1})])
    decision = decide(conversion(), facts(job(A), outcomes=ORDERED, rules=rules), at(1))
    assert (decision.actions, decision.obstacle, decision.needed_steps) == ([], None, [A, B, C])


@pytest.mark.parametrize("resource", ["count/jobs.batch", "count/pods", "secrets", "pods"])
def test_a_failed_job_makes_room_for_its_successor(resource):
    one = conversion()

    def advance(*jobs, **more):
        rules = Rules(quotas=[quota({resource: 1}, {resource: len(jobs)})])
        decision = decide(one, facts(*jobs, outcomes=[outcome(A, B)], rules=rules, **more), at(1))
        one.status = decision.status
        return decision

    freeing = advance(job(A, failed(Reason.OUT_OF_MEMORY), number=2, faults=2))
    assert (told(freeing.actions), freeing.needed_steps, freeing.obstacle) == (["Warn"], [B], None)
    (retry,) = advance().actions[0].attempts
    assert (retry.step, retry.number, retry.faults, retry.overruns) == (A, 3, 2, 1)
    assert advance(rendered={A: RUN}).status.run.retries is None


@pytest.mark.parametrize(
    ("state", "reasons"),
    [
        (failed(Reason.OUT_OF_MEMORY), ["MemoryRetry"]),
        (AttemptState(End.EVICTED, at(0)), ["Evicted"]),
        (AttemptState(End.INTERRUPTED, at(0)), ["Interrupted"]),
        (failed(transient=True), []),
    ],
)
def test_which_retries_are_events(state, reasons):
    start = decide(conversion(), facts(job(A, state), outcomes=[outcome(A)]), at(20)).actions[-1]
    assert [news.reason for news in start.news.values()] == reasons


def test_damaged_chunks_are_discarded_but_no_others():
    merge = job("1", failed(transient=True, damaged_chunks=[A, C]), stage="merge")
    found = facts(merge, outcomes=[outcome(A, B)], rendered=dict.fromkeys([A, B, C], "earlier"))
    decision = decide(conversion(backoffLimit=0), found, at(1))
    assert (decision.actions, decision.setback) == ([DiscardChunks({A}), DeleteJob(merge)], None)


def test_a_damaged_plan_starts_the_run_over():
    found = facts(job(A, failed(transient=True, has_lost_step=True)), outcomes=ORDERED)
    decision = decide(conversion(), found, at(1))
    assert (decision.actions, decision.setback.cause) == ([], Cause.DATA_GONE)


def test_chunks_are_counted_over_all_rounds():
    found = facts(
        outcomes=[outcome(A, B), outcome(C), outcome(result=PDF)], rendered={A: "earlier", B: RUN, C: RUN}
    )
    decision = decide(conversion("Merging"), found, at(1))
    assert decision.status.chunks.model_dump() == {"total": 3, "done": 3, "reused": 1}
    assert (decision.actions, decision.used_chunks) == ([Publish(PDF)], {A, B, C})


def test_a_finished_step_is_recorded_even_if_its_outcome_cannot_be_read_yet():
    decision = decide(conversion(), facts(new_folder="f00d", setback=setback(Cause.TRANSIENT)), at(1))
    assert decision.status.run.steps == ["f00d"]


@pytest.mark.parametrize(("rounds", "ends"), [(MAX_ROUNDS, False), (MAX_ROUNDS + 1, True)])
def test_pages_that_never_settle(rounds, ends):
    decision = decide(conversion(), facts(outcomes=[outcome(A)] * rounds), at(1))
    assert (decision.setback is not None) == ends


def report(pages, activity, seconds):
    return Progress(pages=pages, activity=activity, update_time=stamp(at(seconds)))


@pytest.mark.parametrize(
    ("done", "at_work", "expected"),
    [
        ([], [], None),
        ([report(30, "2 MB stored", 9)], [], report(30, None, 9)),
        ([report(30, "stored", 9)], [report(4, None, 8), report(5, "1 MB stored", 7)], report(39, None, 9)),
        (
            [report(30, None, 2)],
            [report(0, "9 of 30 pages joined", 8)],
            report(30, "9 of 30 pages joined", 8),
        ),
    ],
)
def test_the_pods_reports_are_added_up(done, at_work, expected):
    jobs = [job(step) for step in (A, B)[: len(at_work)]]
    found = facts(*jobs, outcomes=ORDERED, last_reports=done, reports=at_work)
    assert decide(conversion(), found, at(10)).status.progress == expected
