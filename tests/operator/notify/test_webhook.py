import json
from datetime import UTC, datetime, timedelta

import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder_operator.notify import webhook
from pagebinder_operator.resources.conversion import Conversion
from tests.operator.builders import TIME, body

NOW = datetime.fromisoformat(TIME)
SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"


def finished(run="a", phase="Succeeded", url="https://example.com/", **status):
    record = {"id": run, "content": "", "tuning": "", "queueTime": TIME}
    status |= {"phase": phase, "run": record, "completionTime": TIME}
    return Conversion(body(status=status, notify={"url": url}, ttlSecondsAfterFinished=0))


@pytest.mark.parametrize(
    "values", [{"secret": SECRET, "note": "x"}, {"any": f"{SECRET}\n"}, {"any": SECRET[6:]}]
)
def test_signature_is_that_of_the_standards_own_example(values):
    time = datetime.fromtimestamp(1614265330, UTC)
    key = webhook.signer("key", values)
    headers = webhook.headers("msg_p5jXN8AQM9LWM0D4loKWxJek", b'{"test": 2432232314}', key, time)
    assert headers["webhook-timestamp"] == "1614265330"
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


@pytest.mark.parametrize(
    "values", [{}, {"a": SECRET, "b": SECRET}, {"secret": "open sesame!"}, {"secret": "whsec_"}]
)
def test_unusable_secret_is_refused_and_not_shown(values):
    with pytest.raises(ConversionError, match="base64") as raised:
        webhook.signer("key", values)
    assert "sesame" not in raised.value.message


def test_one_call_is_owed_for_each_run_and_address():
    call = webhook.owed(finished(), NOW)
    done = webhook.after_try(call, webhook.judge("it", 204, "", NOW), NOW)
    record = done.model_dump()
    assert webhook.owed(finished(phase="Expired", notification=record), NOW) == done
    for changed in (
        finished("b", notification=record),
        finished(url="https://example.org", notification=record),
    ):
        assert webhook.owed(changed, NOW).next_time == TIME
    assert webhook.owed(finished(phase="Merging"), NOW) is None
    assert finished(notification=call.model_dump()).ttl_ends_at is None
    assert finished(notification=record).ttl_ends_at == NOW


def test_tries_go_on_for_about_a_day():
    call, now = webhook.owed(finished(), NOW), NOW
    while call.next_time:
        now = datetime.fromisoformat(call.next_time)
        call = webhook.after_try(call, webhook.judge("it", 500, "", now), now)
    assert (call.reason, call.tries) == ("DeliveryFailed", 16)
    assert timedelta(hours=23) < now - NOW < timedelta(hours=30)


@pytest.mark.parametrize(
    ("retry_after", "least", "most"),
    [
        ("120", 120, 121),
        ("9" * 9, 3600, 3601),
        ("soon", 2, 3),
        ("Mon, 04 Jan 2027 10:05:00 GMT", 300, 301),
        ("Monday, 04-Jan-27 10:05:00 GMT", 300, 301),
        ("Mon Jan  4 10:05:00 2027", 300, 301),
        ("Sun, 03 Jan 2027 10:05:00 GMT", 2, 3),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 3600, 3601),
    ],
)
def test_retry_after_is_honoured_within_reason(retry_after, least, most):
    call = webhook.after_try(webhook.owed(finished(), NOW), webhook.judge("it", 429, retry_after, NOW), NOW)
    assert least <= (datetime.fromisoformat(call.next_time) - NOW).total_seconds() <= most


def test_payload_leaves_out_the_operators_records():
    data = json.loads(webhook.payload(finished(relay="a/b"), {}))["data"]
    assert data["phase"] == "Succeeded"
    assert not data.keys() & {"run", "relay", "conditions"}
