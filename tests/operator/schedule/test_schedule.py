from datetime import UTC, datetime, timedelta

import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.status import stamp
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.resources.schedule import Schedule
from pagebinder_operator.resources.ticks import Ticks
from pagebinder_operator.runtime.view import Summary
from pagebinder_operator.schedule.decisions import surplus
from tests.operator.builders import TIME, body

UID = "0123abcd-0000-0000-0000-000000000000"
at = datetime.fromisoformat


def schedule(template=None, name="statement", **spec):
    template = {"metadata": {"labels": {"team": "a"}}, "spec": {"source": {"html": "x"}} | (template or {})}
    metadata = body(name)["metadata"] | {"uid": UID}
    return Schedule({"metadata": metadata, "spec": {"schedule": "0 2 * * *", "template": template} | spec})


def started(ticks, start, hours, every):
    """What an operator starts that knows only its last tick, and is restarted every so many minutes."""
    since, runs = at(start), []
    for minutes in range(0, hours * 60, every):
        if tick := ticks.latest(since, at(start) + timedelta(minutes=minutes)):
            runs.append(f"{(since := tick):%d %H:%M}")
    return runs


@pytest.mark.parametrize("every", [1, 7, 25])
@pytest.mark.parametrize(
    ("cron", "zone", "start", "hours", "expected"),
    [
        # Prague skips from 02:00 to 03:00 on 28 March 2027, and repeats that hour on 31 October.
        ("30 2 * * *", "Europe/Prague", "2027-03-27T00:00Z", 52, ["27 01:30", "28 01:00", "29 00:30"]),
        ("30 2 * * *", "Europe/Prague", "2027-10-30T00:00Z", 52, ["30 00:30", "31 00:30", "01 01:30"]),
        ("0,30 2 * * *", "Europe/Prague", "2027-03-27T22:00Z", 6, ["28 01:00"]),
        ("30 2 * * *", "Europe/Prague", "2027-10-31T01:10Z", 6, []),
        (
            "30 * * * *",
            "Europe/Prague",
            "2027-10-30T23:00Z",
            4,
            ["30 23:30", "31 00:30", "31 01:30", "31 02:30"],
        ),
        ("30 * * * *", "Europe/Prague", "2027-03-28T00:00Z", 2, ["28 00:30", "28 01:30"]),
        # Santiago has no midnight on 5 September 2027.
        ("@daily", "America/Santiago", "2027-09-04T00:00Z", 54, ["04 04:00", "05 04:00", "06 03:00"]),
    ],
)
def test_each_tick_runs_once_as_the_clocks_change(cron, zone, start, hours, expected, every):
    assert started(Ticks(cron, zone), start, hours, every) == expected


@pytest.mark.parametrize(
    ("cron", "latest"),
    [
        ("* * * * *", "2027-01-04T10:07Z"),
        ("0 2 ? * mon-fri", "2027-01-04T02:00Z"),
        ("0 0 29 2 *", "2024-02-29T00:00Z"),
    ],
)
def test_only_the_latest_missed_tick_counts(cron, latest):
    assert Ticks(cron, "UTC").latest(at("2001-01-01T00:00Z"), at("2027-01-04T10:07:30Z")) == at(latest)


@pytest.mark.parametrize(
    ("cron", "zone"),
    [
        *((cron, "UTC") for cron in ("61 * * * *", "* * * * * *", "0 0 31 2 *", "@reboot", "TZ=UTC 0 * * *")),
        *(("@daily", zone) for zone in ("Mars/Olympus", "../etc/passwd", "Europe", "")),
    ],
)
def test_mistakes_name_their_field(cron, zone):
    with pytest.raises(ConversionError, match="spec.schedule" if zone == "UTC" else "spec.timeZone"):
        Ticks(cron, zone)


def test_run_is_dated_in_the_schedules_zone():
    template = {
        "source": {"url": "https://example.com/s?day={date}&at={time}"},
        "output": {"s3": {"path": "{date}/{other}.pdf"}},
        "data": {"s3": {"path": "{date}.csv"}},
        "css": "a{date}",
        "footer": {"left": "{date}, {page}"},
        "parts": [{"url": "{date}.md", "header": {"html": "<b>{time}</b>"}}],
    }
    # Half past midnight, after a day of 23 hours.
    run = schedule(template, timeZone="Europe/Prague", dateOffsetDays=-1).run(at("2027-03-28T22:30Z"))
    assert run["spec"] == {
        "source": {"url": "https://example.com/s?day=2027-03-28&at=00:30"},
        "output": {"s3": {"path": "2027-03-28/{other}.pdf"}, "deletionPolicy": "Retain"},
        "data": {"s3": {"path": "2027-03-28.csv"}},
        "css": "a{date}",
        "footer": {"left": "2027-03-28, {page}"},
        "parts": [{"url": "2027-03-28.md", "header": {"html": "<b>00:30</b>"}}],
    }
    assert run["metadata"]["labels"] == {"team": "a", "pagebinder.dev/schedule": "statement"}
    assert len(schedule(name="long" * 60).run_name(datetime.now(UTC))) == 63


def run_of(uid=UID, name="run", status=None, **spec):
    resource = body(name, status=status, **spec)
    resource["metadata"]["ownerReferences"] = [schedule().object_reference | {"uid": uid}]
    return Conversion(resource)


def test_whose_chunks_a_run_uses():
    assert run_of().cache_owner == UID
    assert run_of(pdf={"encryption": {"secretRef": {"name": "a"}}}).cache_owner == "team-run"
    assert run_of(f"../other/{UID}").cache_owner == "team-run"


def test_history_keeps_what_still_has_a_duty():
    def finished(name, phase, more=None, **spec):
        status = {"phase": phase, "observedGeneration": 1} | (more or {})
        return Summary.of(run_of(name=name, status=status, **spec))

    owed = {"notification": {"id": "a", "nextTime": TIME, "reason": "Retrying", "message": ""}}
    published = {"published": {"time": stamp(datetime.now(UTC))}}
    oldest_first = [
        finished("expired", "Expired"),
        finished("to-expire", "Succeeded", published, output={"expireAfter": "720h"}),
        finished("to-notify", "Failed", owed),
        finished("failed-before", "Failed"),
        finished("old", "Succeeded"),
        finished("running", "Rendering"),
        finished("failed", "Failed"),
        finished("new", "Succeeded"),
    ]
    removed = surplus(oldest_first, schedule(successfulHistoryLimit=1).spec)
    assert {run.key.name for run in removed} == {"expired", "failed-before", "old"}


@pytest.mark.parametrize(
    ("cron", "days"),
    [
        # 4 January 2027 is a Monday.
        ("0 0 */2 * 1", [1, 3, 4, 5, 7, 9]),
        ("0 0 4 * */3", [2, 3, 4, 6, 9, 10]),
        ("0 0 */2 * *", [1, 3, 5, 7, 9]),
        ("0 0 */1 * 1", [4]),
        ("0 0 5,* * mon", [4]),
        ("0 0 ? * 1/2", [1, 4, 6, 8]),
    ],
)
def test_days_mean_what_they_do_on_a_cron_job(cron, days):
    assert started(Ticks(cron, "UTC"), "2026-12-31T12:00Z", 240, 360) == [f"{day:02} 00:00" for day in days]
