"""`spec.notify`, received by the tests' own site. test_outages has the operator's restart."""

import hmac
import json
import secrets
from base64 import b64encode

import httpx

from pagebinder_operator.kube.kinds import CONVERSIONS, SECRETS
from tests.cluster.installation import SITE, STORE
from tests.cluster.space import TOO_GREEDY, page, texts

KEY = secrets.token_bytes(32)
SECRET = {"secret": f"whsec_{b64encode(KEY).decode()}\n"}


def verified(call):
    """As the specification words it, and not with the library that signed."""
    headers = call["headers"]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{call['body']}".encode()
    assert headers["webhook-signature"] == f"v1,{b64encode(hmac.digest(KEY, signed, 'sha256')).decode()}"
    return json.loads(call["body"])


def failing(space, name, url, secret=None):
    notify = {"url": url} | ({"secretRef": {"name": secret}} if secret else {})
    space.create(name, source=page("x"), resources=TOO_GREEDY, notify=notify)


def test_notify_is_signed_retried_and_has_a_link(space):
    installation = space.installation
    space.secret("key", SECRET, SITE)
    # The last test looks for that token in all logs, statuses and Events.
    url = installation.serve("/hooks/done", "", status=500) + f"?token={installation.token}"
    space.create(
        "told",
        source=page("Announced"),
        notify={"url": url, "secretRef": {"name": "key"}},
        output={"s3": {"path": "told.pdf"}},
        ttlSecondsAfterFinished=0,
    )
    retrying = space.notified("told", "Retrying")
    assert (retrying["status"], "answered 500" in retrying["message"]) == ("False", True)
    assert "deletionTimestamp" not in space.api.get(CONVERSIONS, space.name, "told")["metadata"]
    installation.serve("/hooks/done", "")
    assert space.notified("told", "Delivered")["status"] == "True"
    space.gone("told")

    *refused, taken = installation.received("/hooks/done")
    assert {(call["status"], call["headers"]["webhook-id"]) for call in refused} == {
        (500, taken["headers"]["webhook-id"])
    }
    event = verified(taken)
    assert (event["type"], event["data"]["name"]) == ("pdfconversion.succeeded", "told")
    assert event["data"]["result"] == space.succeeds("told")["result"]
    assert texts(httpx.get(event["data"]["downloadUrl"], trust_env=False, timeout=60).content) == [
        "Announced"
    ]


def test_notify_tells_of_a_failure(space):
    space.secret("key", SECRET, SITE)
    failing(space, "failed", f"{SITE}/hooks/failed", "key")
    space.notified("failed", "Delivered")
    space.edit("failed", ttlSecondsAfterFinished=0)
    space.gone("failed")
    (call,) = space.installation.received("/hooks/failed")
    event = verified(call)
    assert (event["type"], event["data"]["error"]["reason"]) == ("pdfconversion.failed", "InvalidSpec")
    assert "downloadUrl" not in event["data"]


def test_notify_is_guarded(space):
    installation, never = space.installation, f"{SITE}/hooks/never"
    space.api.create(SECRETS, space.name, "unlabelled", stringData=SECRET)
    space.secret("elsewhere", SECRET, f"{SITE}:81")
    failing(space, "private", f"{STORE}/hook")
    failing(space, "redirected", installation.serve("/hooks/moved", never, status=307))
    failing(space, "unwanted", installation.serve("/hooks/gone", "", status=410))
    for name in ("unlabelled", "elsewhere"):
        failing(space, name, never, name)

    assert "network.allow" in space.notified("private", "AddressBlocked")["message"]
    assert "answered 307" in space.notified("redirected", "Retrying")["message"]
    assert "answered 410" in space.notified("unwanted", "DeliveryFailed")["message"]
    assert "pagebinder.dev/allow" in space.notified("unlabelled", "SecretNotAllowed")["message"]
    assert "pagebinder.dev/origins" in space.notified("elsewhere", "SecretNotAllowed")["message"]
    assert installation.received("/hooks/never") == []

    space.edit("private", notify={"url": f"{SITE}/hooks/mended"})
    space.notified("private", "Delivered")
    for name in ("redirected", "unlabelled", "elsewhere"):
        space.delete(name)
