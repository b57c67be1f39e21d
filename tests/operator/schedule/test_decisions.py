from datetime import datetime, timedelta

import pytest

from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.resources.schedule import Schedule
from pagebinder_operator.runtime.view import Summary
from pagebinder_operator.schedule.decisions import DeleteRun, PostWarning, StartRun, conclude, decide, refused
from tests.operator.builders import TIME, body

TICK, NEXT = "2027-01-05T02:00:00Z", "2027-01-06T02:00:00Z"
at = datetime.fromisoformat
NOW = at("2027-01-05T02:01:00Z")


def schedule(status=None, **spec):
    fields = {"schedule": "0 2 * * *", "template": {"spec": {"source": {"html": "x"}}}} | spec
    return Schedule(body(status=status) | {"spec": fields})


def run(phase, name="earlier", **status):
    return Summary.of(Conversion(body(name, status={"phase": phase, "observedGeneration": 1} | status)))


BUSY, DONE = run("Rendering"), run("Succeeded", "done", completionTime=TIME)
START = StartRun(at(TICK))


@pytest.mark.parametrize(
    ("before", "runs", "actions", "last"),
    [
        (schedule(), [], [START], TICK),
        (schedule({"lastScheduleTime": TICK}), [], [], TICK),
        (schedule(), [run("Queued", schedule().run_name(at(TICK)))], [], TICK),
        (schedule(), [BUSY], [START], TICK),
        (schedule(concurrencyPolicy="Forbid"), [BUSY], [], None),
        (schedule(concurrencyPolicy="Forbid"), [DONE], [START], TICK),
        (schedule(concurrencyPolicy="Replace"), [DONE, BUSY], [DeleteRun(BUSY), START], TICK),
        (schedule(startingDeadlineSeconds=60), [], [START], TICK),
        (schedule({"nextScheduleTime": NEXT}, startingDeadlineSeconds=59), [], [], None),
    ],
)
def test_whether_a_tick_starts(before, runs, actions, last):
    decision = decide(before, runs, NOW)
    assert (decision.actions, decision.status.last_schedule_time) == (actions, last)
    assert (decision.status.next_schedule_time, decision.wake_time) == (NEXT, at(NEXT))


def test_a_missed_tick_is_reported():
    (warning,) = decide(schedule({"nextScheduleTime": TICK}, startingDeadlineSeconds=59), [], NOW).actions
    assert warning.problem.reason == "TickMissed"


@pytest.mark.parametrize(
    ("spec", "state", "reason"),
    [({"suspend": True}, "Ready", "Suspended"), ({"timeZone": "Mars/Olympus"}, "Stalled", "InvalidSpec")],
)
def test_a_schedule_that_does_not_tick(spec, state, reason):
    decision = decide(schedule({"nextScheduleTime": TICK}, **spec), [], NOW)
    assert (decision.state, decision.why.reason) == (state, reason)
    assert (decision.actions, decision.status.next_schedule_time, decision.wake_time) == ([], None, None)


def test_a_refused_tick_stays_due_and_is_reported_once():
    before = schedule()
    first = conclude(before, refused(before, "quota", NOW), [], NOW)
    assert (first.status.last_schedule_time, first.actions) == (None, [PostWarning(first.why)])
    again = schedule(first.status.model_dump())
    assert decide(again, [], NOW).actions == [START]
    assert conclude(again, refused(again, "quota", NOW), [], NOW).actions == []


@pytest.mark.parametrize(("zone", "deleted"), [("UTC", [DONE]), ("Mars/Olympus", [])])
def test_the_status_sums_up_the_runs_before_the_history_is_thinned(zone, deleted):
    before, runs = schedule(successfulHistoryLimit=0, timeZone=zone), [DONE, BUSY]
    decision = conclude(before, decide(before, runs, NOW), runs, NOW)
    assert (decision.status.active, decision.status.last_successful_time) == (["earlier"], TIME)
    assert [action.run for action in decision.actions if isinstance(action, DeleteRun)] == deleted


def test_a_schedule_whose_runs_are_all_replaced_is_not_ready():
    current, runs, story = schedule(concurrencyPolicy="Replace"), [], []

    def reconcile(now):
        nonlocal current, runs
        tried = decide(current, runs, now)
        for action in tried.actions:
            if isinstance(action, StartRun):
                runs = [run("Rendering", current.run_name(action.tick))]
        decision = conclude(current, tried, runs, now)
        current = schedule(decision.status.model_dump(), concurrencyPolicy="Replace")
        warnings = [action.problem.reason for action in decision.actions if isinstance(action, PostWarning)]
        return decision.state, decision.why.reason, warnings

    for day in range(4):
        story.append(reconcile(NOW + timedelta(days=day)))
        assert reconcile(NOW + timedelta(days=day, hours=1)) == (*story[-1][:2], [])
    assert story == [
        ("Ready", "Scheduled", []),
        ("Ready", "RunReplaced", ["RunReplaced"]),
        ("Stalled", "RunsNeverFinish", ["RunsNeverFinish"]),
        ("Stalled", "RunsNeverFinish", []),
    ]
    runs = [run("Succeeded", runs[0].key.name, completionTime=TIME)]
    assert reconcile(NOW + timedelta(days=3, hours=2)) == ("Ready", "Scheduled", [])
