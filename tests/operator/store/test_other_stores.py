"""The habits of stores that tests/stores cannot run."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder_operator.data.dependencies import Dependencies
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.store.buckets import Bucket, Passage
from pagebinder_operator.store.credentials import static_keys
from pagebinder_operator.worker.files import Files
from pagebinder_operator.worker.links import Links
from tests.operator.store.mock_s3 import MockS3, fault, object_lock
from tests.operator.wiring import KEYS, conversion, elsewhere, publish, result_for, transfer, wired
from tests.support.server import Reply


def refusing(is_refused, reply):
    return lambda request: reply if is_refused(request) else None


@pytest.mark.parametrize(
    "habit",
    [lambda _: None, refusing(lambda request: request.method == "POST", fault(501, "NotImplemented"))],
    ids=["in bulk", "one by one"],
)
def test_deleting_what_is_absent_is_no_fault(habit):
    with MockS3(habit) as s3:
        context, report = wired(storage_endpoint=s3.origin), conversion()
        context.store.create()
        publish(context, report, b"pdf")
        asyncio.run(Outputs(context, report).remove(None))
        context.store.put("present", b"x")
        context.store.remove("absent")
        context.store.remove_all(["absent", "present"])
    assert (s3.objects, context.kube.created) == ({}, [])


def test_every_put_has_the_checksum_that_object_lock_wants(tmp_path):
    (file := tmp_path / "chunk").write_bytes(b"chunk")
    with MockS3(object_lock) as s3:
        context = wired(storage_endpoint=s3.origin)
        files = Files(lambda: httpx.Client(trust_env=False), Links(tmp_path / "links"))
        files.upload(file, context.store.sign("PUT", "chunk"))
        publish(context, conversion(output={"s3": elsewhere(context, s3.origin, "theirs", "a.pdf")}), b"pdf")
    assert {key: reply.body for key, reply in s3.objects.items()} == {"chunk": b"chunk", "a.pdf": b"pdf"}


def test_a_refusal_has_the_stores_explanation_but_no_signature():
    def quote_it(request):
        return fault(403, "AccessDenied", f"Denied by the bucket's policy,\n signed {request.query[-64:]}")

    with MockS3(quote_it) as s3, pytest.raises(ConversionError) as refused:
        transfer("GET", wired(storage_endpoint=s3.origin).store.sign("GET", "a"))
    assert refused.value.message.endswith("to GET /pdfs/a: Denied by the bucket's policy, signed …")


DENIED = fault(403, "AccessDenied")


@pytest.mark.parametrize(
    ("options", "inability"),
    [
        ({"keeps_metadata": False}, "keep the metadata"),
        ({"habit": refusing(lambda one: "Range" in one.headers, "the whole object")}, "send part"),
        (
            {"habit": refusing(lambda one: "X-Amz-Signature" in one.query, DENIED)},
            "be used through signed URLs",
        ),
        (
            {"habit": refusing(lambda one: "x-amz-copy-source" in one.headers, fault(501, "NotImplemented"))},
            "copy",
        ),
        ({"habit": refusing(lambda one: "list-type" in one.query, "<ListBucketResult/>")}, "list"),
        ({"habit": refusing(lambda one: one.method == "POST", DENIED)}, r"delete objects \(s3:DeleteObject"),
    ],
)
def test_an_unfit_store_is_found_out_before_any_pod_starts(options, inability):
    with MockS3(**options) as s3:
        context = wired(storage_endpoint=s3.origin)
        with pytest.raises(ConversionError, match=f"the bucket pdfs cannot {inability}"):
            context.store.create()
        with pytest.raises(ConversionError, match=f"the bucket pdfs cannot {inability}"):
            asyncio.run(Dependencies(context, conversion()).check())


def test_an_outage_is_no_finding():
    outage = [fault(503, "SlowDown")]
    with MockS3(lambda _: outage and outage.pop()) as s3:
        store = wired(storage_endpoint=s3.origin).store
        with pytest.raises(ConversionError, match="503"):
            store.create()
        assert store.findings is None
        store.create()
    assert (store.findings.unfit, s3.objects) == (None, {})


def test_a_users_store_that_drops_the_marks_fails_the_conversion():
    with MockS3() as ours, MockS3(keeps_metadata=False) as theirs:
        context = wired(storage_endpoint=ours.origin)
        report = conversion(output={"s3": elsewhere(context, theirs.origin, "theirs", "a.pdf")})
        with pytest.raises(ConversionError, match="does not keep the metadata") as failed:
            publish(context, report, b"pdf")
    assert (failed.value.transient, theirs.objects) == (False, {})


def test_a_cancelled_publication_does_not_land_later():
    reading, go_on = threading.Event(), threading.Event()

    def hold(request):
        if request.method == "GET":
            reading.set()
            go_on.wait(60)

    async def cancel(context, threads):
        task = asyncio.create_task(
            Outputs(context, conversion(), threads).publish(None, "in", result_for(b"pdf"), Passage())
        )
        await asyncio.to_thread(reading.wait, 60)
        task.cancel()
        await asyncio.wait([task])
        go_on.set()

    with MockS3(hold) as s3, ThreadPoolExecutor(1) as threads:
        s3.objects["in"] = Reply(b"pdf")
        asyncio.run(cancel(wired(storage_endpoint=s3.origin), threads))
    assert list(s3.objects) == ["in"]


@pytest.mark.parametrize(
    ("host", "region", "signed_host", "signed_region"),
    [
        ("s3.eu-central-1.amazonaws.com", "us-east-1", "pdfs.s3.eu-central-1.amazonaws.com", "eu-central-1"),
        ("s3-eu-west-1.amazonaws.com", None, "pdfs.s3.eu-west-1.amazonaws.com", "eu-west-1"),
        (
            "s3.dualstack.us-gov-east-1.amazonaws.com",
            None,
            "pdfs.s3.dualstack.us-gov-east-1.amazonaws.com",
            "us-gov-east-1",
        ),
        ("s3.cn-north-1.amazonaws.com.cn", None, "pdfs.s3.cn-north-1.amazonaws.com.cn", "cn-north-1"),
        ("s3.amazonaws.com", "eu-west-2", "pdfs.s3.eu-west-2.amazonaws.com", "eu-west-2"),
        ("s3.amazonaws.com", None, "pdfs.s3.us-east-1.amazonaws.com", "us-east-1"),
        ("s3.eu-west-1.example.com", None, "s3.eu-west-1.example.com", "us-east-1"),
    ],
)
def test_an_aws_endpoint_keeps_its_region(host, region, signed_host, signed_region):
    """The URLs are only signed, and never requested."""
    bucket = Bucket(f"https://{host}", "pdfs", region, static_keys(KEYS), None)
    url = httpx.URL(bucket.link("a.pdf", timedelta(hours=1)).url)
    assert (url.host, url.params["X-Amz-Credential"].split("/")[2]) == (signed_host, signed_region)


def test_a_missing_bucket_is_made_in_its_region():
    with MockS3(refusing(lambda one: (one.method, one.path) == ("HEAD", "/pdfs"), Reply(status=404))) as s3:
        wired(storage_endpoint=s3.origin, storage_region="eu-central-1").store.create()
    (made,) = [one for one in s3.requests if (one.method, one.path) == ("PUT", "/pdfs")]
    assert b"<LocationConstraint>eu-central-1<" in made.body
