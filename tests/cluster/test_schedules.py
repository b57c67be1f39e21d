"""PdfSchedule. tests/operator has the calendar, and test_outages the operator's restart."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pagebinder_operator import names
from pagebinder_operator.kube import CONVERSIONS, SCHEDULES
from tests.cluster.api import RefusedError, eventually
from tests.cluster.space import AWAITED, book, condition, daily_at, texts


def test_schedule_ticks_and_reuses_chunks(space):
    installation, zone, editor = space.installation, "Pacific/Kiritimati", space.account("editor", "edit")
    spec = book("Alpha", "Beta")
    url = installation.serve("/statement.html", spec["source"]["html"])
    spec |= {"source": {"url": url + "?day={date}&at={time}"}, "output": {"s3": {"path": "days/{date}.pdf"}}}
    options = {"timeZone": zone, "dateOffsetDays": -1, "successfulHistoryLimit": 1}
    space.schedule("statement", spec, schedule="* * * * *", **options)

    first = space.runs("statement", 1)[0]
    status = space.edit_schedule("statement", suspend=True)
    tick = datetime.fromisoformat(status["lastScheduleTime"]).astimezone(ZoneInfo(zone))
    day = tick.date() - timedelta(days=1)
    space.has_whole(first, "Alpha", "Beta")
    assert space.objects() == [f"{space.name}/days/{day}.pdf"]
    source = space.api.get(CONVERSIONS, space.name, first)["spec"]["source"]
    assert source["url"] == f"{url}?day={day}&at={tick:%H:%M}"

    installation.serve("/statement.html", book("Alpha", "Gamma")["source"]["html"])
    done = space.plugin(editor, "run", "statement", "--at", "2026-03-01T02:00", "-o", "out.pdf")
    assert done.returncode == 0, done.stderr
    _, second = space.runs("statement", 2)
    space.has_whole(second, "Alpha", "Gamma")
    assert (space.folder / "out.pdf").read_bytes() == space.pdf(second)
    chunks = space.succeeds(second)["chunks"]
    assert 0 < chunks["reused"] < chunks["total"]

    space.gone(first)
    eventually(lambda: len(space.scratch("chunks")) == chunks["total"], "the old chunks to go", every=2)
    status = space.api.get(SCHEDULES, space.name, "statement")["status"]
    assert status["lastSuccessfulTime"] == space.succeeds(second)["completionTime"]
    space.api.delete(SCHEDULES, space.name, "statement")
    space.gone(second)
    eventually(lambda: not space.scratch(), "the chunks to go with the schedule", every=2)
    assert space.objects() == [f"{space.name}/days/{date}.pdf" for date in ("2026-02-28", day)]


def test_schedules_runs_share_a_path(space):
    ticks = [datetime.now(UTC) - timedelta(minutes=minutes) for minutes in (20, 10)]
    template = {"source": {"html": "<p>x"}, "header": {"left": "{time}"}, "output": {"s3": {"path": "a.pdf"}}}
    space.schedule("latest", template, schedule=daily_at(ticks[0]))
    space.backdate("latest")
    space.succeeds(space.runs("latest", 1)[0])
    space.edit_schedule("latest", schedule=daily_at(ticks[1]))
    first, second = space.runs("latest", 2)
    space.succeeds(second)
    assert f"{ticks[1]:%H:%M}" in texts(space.installation.read(f"{space.name}/a.pdf"))[0]
    replaced = space.plugin(space.account("editor", "edit"), "get", first, "-o", "out.pdf")
    assert (replaced.returncode, "replaced by a later PDF" in replaced.stderr) == (1, True), replaced.stderr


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
