"""PdfSchedule. tests/operator has the calendar, and test_outages the operator's restart."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pagebinder_operator.kube.kinds import CONVERSIONS, SCHEDULES
from pagebinder_operator.resources import names
from tests.cluster.api import RefusedError, eventually
from tests.cluster.space import AWAITED, book, condition, daily_at


def test_schedule_ticks_and_reuses_chunks(space):
    installation, zone, editor = space.installation, "Pacific/Kiritimati", space.account("editor", "edit")
    spec = book("Alpha", "Beta")
    html = spec["source"]["html"]
    url = installation.serve("/statement.html", html)
    spec |= {"source": {"url": url + "?day={date}&at={time}"}, "output": {"s3": {"path": "days/{date}.pdf"}}}
    space.schedule("statement", spec, schedule="* * * * *", timeZone=zone, dateOffsetDays=-1)

    first = space.runs("statement", 1)[0]
    status = space.edit_schedule("statement", suspend=True)
    tick = datetime.fromisoformat(status["lastScheduleTime"]).astimezone(ZoneInfo(zone))
    day = tick.date() - timedelta(days=1)
    space.has_whole(first, "Alpha", "Beta")
    assert space.objects() == [f"{space.name}/days/{day}.pdf"]
    source = space.api.get(CONVERSIONS, space.name, first)["spec"]["source"]
    assert source["url"] == f"{url}?day={day}&at={tick:%H:%M}"

    installation.serve("/statement.html", f"{html}<p>One more payment")
    # Another time on the same day: a new address for the source, and the same for the PDF.
    at = tick.replace(hour=(tick.hour + 12) % 24, tzinfo=None)
    done = space.plugin(editor, "run", "statement", "--at", at.isoformat(), "-o", "out.pdf")
    assert done.returncode == 0, done.stderr
    _, second = space.runs("statement", 2)
    space.has_whole(second, "Alpha", "Beta")
    assert space.text(second).endswith("One more payment")
    assert (space.folder / "out.pdf").read_bytes() == space.pdf(second)
    chunks = space.succeeds(second)["chunks"]
    assert 0 < chunks["reused"] < chunks["total"]
    source = space.api.get(CONVERSIONS, space.name, second)["spec"]["source"]
    assert source["url"] == f"{url}?day={day}&at={at:%H:%M}"
    replaced = space.plugin(editor, "get", first, "-o", "out.pdf")
    assert (replaced.returncode, "replaced by a later PDF" in replaced.stderr) == (1, True), replaced.stderr

    space.edit_schedule("statement", successfulHistoryLimit=1)
    space.gone(first)
    eventually(lambda: len(space.scratch("chunks")) == chunks["total"], "the old chunks to go", every=2)
    status = space.api.get(SCHEDULES, space.name, "statement")["status"]
    assert status["lastSuccessfulTime"] == space.succeeds(second)["completionTime"]
    space.api.delete(SCHEDULES, space.name, "statement")
    space.gone(second)
    eventually(lambda: not space.scratch(), "the chunks to go with the schedule", every=2)
    assert space.objects() == [f"{space.name}/days/{day}.pdf"]


def test_schedule_policies(space):
    ticks = [datetime.now(UTC) - timedelta(minutes=minutes) for minutes in (40, 30, 20, 10)]
    space.schedule("slow", {"source": AWAITED}, schedule=daily_at(ticks[0]), concurrencyPolicy="Forbid")
    space.backdate("slow")
    (first,) = space.runs("slow", 1)
    assert space.edit_schedule("slow", schedule=daily_at(ticks[1]))["active"] == [first]

    space.edit_schedule("slow", concurrencyPolicy="Replace")
    space.gone(first)
    _, second = space.runs("slow", 2)
    status = space.edit_schedule("slow", schedule=daily_at(ticks[2]), concurrencyPolicy="Allow")
    assert status["active"] == space.runs("slow", 3)[1:]

    late = space.edit_schedule("slow", schedule=daily_at(ticks[3]), startingDeadlineSeconds=60)
    assert (late["active"], late["lastScheduleTime"]) == (status["active"], status["lastScheduleTime"])
    due = {"status": {"nextScheduleTime": status["lastScheduleTime"]}}
    space.api.patch(SCHEDULES, space.name, "slow/status", due)
    eventually(
        lambda: "TickMissed" in {one["reason"] for one in space.events(names.SCHEDULE_KIND)}, "an Event"
    )

    stalled = condition(space.edit_schedule("slow", timeZone="Mars/Olympus"), "Stalled")
    assert (stalled["status"], stalled["reason"]) == ("True", "InvalidSpec")
    with pytest.raises(RefusedError, match="five cron fields"):
        space.edit_schedule("slow", schedule="* * * * * *")
    space.api.delete(SCHEDULES, space.name, "slow")
    space.gone(second)
