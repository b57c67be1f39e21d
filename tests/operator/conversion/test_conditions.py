from typing import get_args

import pytest

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import Phase
from pagebinder_operator.conversion.decisions.conditions import derive
from pagebinder_operator.conversion.decisions.news import news
from tests.operator.conversion.situations import at, conversion

OBSTACLE = Problem("Unschedulable", "no node")


@pytest.mark.parametrize(
    ("phase", "obstacle", "reason", "message"),
    [
        ("Queued", None, "Queued", "waiting for its turn"),
        ("Rendering", None, "Rendering", "1 of 3 chunks rendered"),
        ("Rendering", OBSTACLE, "Unschedulable", "no node"),
        ("Succeeded", OBSTACLE, "Succeeded", "2 pages stored"),
        ("Failed", OBSTACLE, "SourceEmpty", "it is empty"),
        ("Expired", None, "Expired", "the PDF was removed"),
    ],
)
def test_all_three_conditions_say_why(phase, obstacle, reason, message):
    status = conversion(phase, status={"chunks": {"total": 3, "done": 1}}).status
    told = [(one.reason, one.message[: len(message)]) for one in derive(status, obstacle, at(0))]
    assert told == [(reason, message)] * 3


@pytest.mark.parametrize(
    ("reason", "tries", "holds"),
    [
        ("Sending", 0, "Unknown"),
        ("Retrying", 1, "False"),
        ("DeliveryFailed", 16, "False"),
        ("Delivered", 2, "True"),
    ],
)
def test_notified_follows_the_call_and_leaves_ready_alone(reason, tries, holds):
    call = {"id": "a", "reason": reason, "message": "", "tries": tries}
    status = conversion("Succeeded", status={"notification": call}).status
    told = {one.type: one.status for one in derive(status, None, at(0))}
    assert (told["Ready"], told["Notified"]) == ("True", holds)


@pytest.mark.parametrize(
    ("steps", "events"),
    [
        (["Queued", "Planning", "Rendering", "Merging", "Succeeded"], [("Succeeded", True)]),
        (["WaitingForQuota", "WaitingForNode", "Planning"], []),
        (["WaitingForNode", "Unschedulable", "Unschedulable"], [("Unschedulable", False)]),
        (["Planning", "Failed"], [("SourceEmpty", False)]),
    ],
)
def test_which_changes_are_events(steps, events):
    before, told = conversion("Queued").status, []
    for step in steps:
        is_phase = step in get_args(Phase)
        status = conversion(step if is_phase else "Planning").status
        status.conditions = derive(status, None if is_phase else Problem(step, ""), at(0))
        told += [(one.reason, one.is_normal) for one in news(before, status, awaits_upload=False)]
        before = status
    assert told == events
