import pytest

from pagebinder.contract.errors import Problem
from pagebinder_operator.conversion.decisions.conditions import derive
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
