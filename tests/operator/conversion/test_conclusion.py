"""How a run stands after its actions, and what is removed afterwards."""

from dataclasses import replace

import pytest

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.status import stamp
from pagebinder_operator.conversion.decisions import conditions, expiry
from pagebinder_operator.conversion.decisions.conclusion import conclude
from pagebinder_operator.conversion.decisions.decision import Decision, DiscardEarlierRuns
from pagebinder_operator.conversion.decisions.facts import Cause, Effects
from pagebinder_operator.conversion.decisions.leftovers import chunks_to_keep, unneeded_jobs
from pagebinder_operator.conversion.setbacks import setback_of
from pagebinder_operator.data.dependencies import UploadAwaitedError
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.runtime.view import Summary
from pagebinder_operator.store.transfer import MissingObjectError
from tests.operator.builders import TIME
from tests.operator.conversion.situations import PDF, RUN, A, B, C, at, conversion, job, setback


def concluded(before, seconds, effects=None, *, wanted=False, **tried):
    decision = Decision(before.status, **tried)
    return conclude(before, decision, effects or Effects(), at(seconds), turn_is_wanted=wanted)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ConversionError(Reason.INVALID_SPEC, ""), Cause.FINAL),
        (ConversionError(Reason.REFERENCE_NOT_FOUND, "", True), Cause.TRANSIENT),
        (UploadAwaitedError(Reason.REFERENCE_NOT_FOUND, "", True), Cause.UPLOAD_AWAITED),
        (MissingObjectError(Reason.STORAGE_UNAVAILABLE, "", True), Cause.DATA_GONE),
        (ApiError(403, "quota"), Cause.REFUSED),
    ],
)
def test_errors_are_told_apart_by_type(error, cause):
    assert setback_of(error).cause == cause


def test_an_absent_api_server_repeats_the_reconcile():
    with pytest.raises(ApiError):
        setback_of(ApiError(None, "no answer"))


@pytest.mark.parametrize(
    ("effects", "seconds", "phase", "wakes"),
    [
        (Effects(), 1, "Merging", [at(600)]),
        (Effects(published=PDF), 1, "Succeeded", []),
        (Effects(published=PDF), 700, "Succeeded", []),
        (Effects(setback(Cause.FINAL)), 1, "Failed", []),
        (Effects(setback(Cause.TRANSIENT)), 1, "Merging", [at(3), at(600)]),
        (Effects(setback(Cause.TRANSIENT)), 80, "Merging", [at(90), at(600)]),
        (Effects(setback(Cause.TRANSIENT)), 400, "Merging", [at(415), at(600)]),
    ],
)
def test_what_the_actions_came_to(effects, seconds, phase, wakes):
    decision = concluded(conversion("Merging"), seconds, effects, used_chunks={A})
    assert (decision.status.phase, decision.wake_times) == (phase, wakes)
    # Chunks are thinned out only once the PDF is safe.
    assert decision.used_chunks == ({A} if phase == "Succeeded" else None)


def test_a_batch_with_failed_records_fails_only_once_the_rest_are_published():
    before, error = conversion("Merging", data={"url": "a.csv"}, each={}), Problem("RecordsFailed", "why")
    waiting = concluded(before, 1, Effects(setback(Cause.TRANSIENT)), error=error).status
    assert (waiting.phase, waiting.error) == ("Merging", None)
    status = concluded(before, 1, Effects(published=PDF), error=error).status
    assert (status.phase, status.error, status.result, status.has_delivered) == ("Failed", error, PDF, True)
    assert status.published.deliver == "Files"


@pytest.mark.parametrize(
    ("obstacle", "reason", "message"),
    [
        (None, "DeadlineExceeded", "not finished within spec.timeout (10m): it was still rendering"),
        (Problem("Unschedulable", "why"), "DeadlineExceeded", "not finished within spec.timeout (10m): why"),
        (
            Problem("StorageUnavailable", "why"),
            "StorageUnavailable",
            "why, and spec.timeout (10m) has passed",
        ),
    ],
)
@pytest.mark.parametrize("seen_earlier", [False, True])
def test_a_timeout_names_what_was_waited_for(obstacle, reason, message, seen_earlier):
    before = conversion("Rendering", {"spentSeconds": 100})
    if seen_earlier:
        before.status.conditions, obstacle = conditions.derive(before.status, obstacle, at(0)), None
    decision = concluded(before, 500, Effects(needs_job=True), obstacle=obstacle)
    assert (decision.status.error, decision.needs_job) == (Problem(reason, message), False)


@pytest.mark.parametrize(
    ("waiting_since", "seconds", "phase", "is_quiet"),
    [(None, 9999, "Queued", True), (TIME, 599, "Queued", True), (TIME, 600, "Failed", False)],
)
def test_the_queue_has_no_timeout_but_an_upload_has(waiting_since, seconds, phase, is_quiet):
    before = conversion("Queued", {"waitingSince": waiting_since})
    decision = concluded(before, seconds, setback=setback(Cause.UPLOAD_AWAITED, "ReferenceNotFound"))
    assert (decision.status.phase, decision.awaits_upload) == (phase, is_quiet)


@pytest.mark.parametrize(
    ("phase", "seconds", "wanted", "expected"),
    [
        ("Planning", 10, True, ("Queued", 10, [])),
        ("Planning", 9, True, ("Planning", 0, ["0"])),
        ("Planning", 10, False, ("Planning", 0, ["0"])),
        ("Rendering", 10, True, ("Rendering", 0, ["0"])),
    ],
)
def test_who_gives_up_a_turn(phase, seconds, wanted, expected):
    decision = concluded(conversion(phase), seconds, wanted=wanted, is_stuck=True, needed_steps=["0"])
    assert (decision.status.phase, decision.status.run.spent_seconds, decision.needed_steps) == expected


def test_a_run_whose_data_is_gone_starts_over_with_the_time_that_is_left():
    decision = concluded(
        conversion("Merging", {"spentSeconds": 5, "steps": ["f00d"]}), 30, setback=setback(Cause.DATA_GONE)
    )
    run = decision.status.run
    assert (decision.status.phase, run.spent_seconds, run.steps) == ("Queued", 35, [])
    assert run.id != RUN
    assert DiscardEarlierRuns() in decision.actions


def with_pdf(phase):
    status = {"result": PDF.model_dump(), "published": {"time": TIME}}
    return conversion(phase, status=status, output={"expireAfter": "1h"})


@pytest.mark.parametrize(("seconds", "removes", "wake"), [(3599, False, at(3600)), (3600, True, None)])
def test_when_a_pdf_expires(seconds, removes, wake):
    decision = expiry.decide(with_pdf("Succeeded"), at(seconds))
    assert (decision.remove is not None, decision.wake_time) == (removes, wake)
    assert decision.status.expiry_time == stamp(at(3600))


@pytest.mark.parametrize(
    ("phase", "afterwards"),
    [("Succeeded", "Expired"), ("Failed", "Failed"), ("Queued", "Queued"), ("Rendering", "Rendering")],
)
def test_an_earlier_runs_pdf_expires_without_changing_the_phase(phase, afterwards):
    status = expiry.conclude(with_pdf(phase), at(3600), removed=True).status
    assert (status.phase, status.result, status.published) == (afterwards, None, None)


@pytest.mark.parametrize(("overdue", "pause"), [(0, 15), (400, 100), (86_400, 600)])
def test_a_removal_that_fails_is_tried_ever_less_often(overdue, pause):
    decision = expiry.conclude(with_pdf("Succeeded"), at(3600 + overdue), removed=False)
    assert (decision.status.phase, decision.wake_time) == ("Succeeded", at(3600 + overdue + pause))


@pytest.mark.parametrize(
    ("phase", "needed", "deleted"),
    [("Rendering", None, [C]), ("Rendering", [A, C], [B, C]), ("Failed", [A], [A, B, C])],
)
def test_which_jobs_go(phase, needed, deleted):
    jobs = [job(A), job(B), job(C, run="earlier"), job("0", deleting=True)]
    assert [one.attempt.step for one in unneeded_jobs(conversion(phase), jobs, needed)] == deleted


def test_an_attempt_goes_once_it_has_a_successor():
    first, second = job(A), job(A, number=1)
    assert unneeded_jobs(conversion("Rendering"), [second, first], [A]) == [first]


@pytest.mark.parametrize(
    ("phase", "used", "other", "kept"),
    [
        ("Succeeded", {A}, None, {A}),
        ("Succeeded", {A}, "Succeeded", {A}),
        ("Succeeded", {A}, "Rendering", None),
        ("Failed", None, None, None),
        ("Expired", None, None, set()),
        ("Expired", None, "Failed", set()),
        ("Expired", None, "Succeeded", None),
    ],
)
def test_which_chunks_stay(phase, used, other, kept):
    sharers = [Summary.of(conversion(phase))]
    if other:
        sharers.append(replace(Summary.of(conversion(other)), uid="other"))
    assert chunks_to_keep(conversion(phase), used, sharers) == kept
