"""All that the operator does with a store, on each real one, in a bucket with versions and one without."""

import asyncio
import gzip
import random
from datetime import date, timedelta
from io import BytesIO

import httpx
import pytest
from minio.objectlockconfig import DAYS, ObjectLockConfig
from minio.versioningconfig import ENABLED, VersioningConfig

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.steps import Request
from pagebinder.source.gather import gather
from pagebinder_operator.conversion.act import remove_expired
from pagebinder_operator.data.dependencies import Dependencies
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.resources import names
from pagebinder_operator.resources.conversion import Published
from pagebinder_operator.store.transfer import MissingObjectError
from tests.operator.builders import TIME
from tests.operator.wiring import conversion, elsewhere, publish, result_for, transfer, wired

PATH = "out put/Zpráva (1)+50%&a=b.pdf"
OUTPUT = {"s3": {"path": PATH}}
KEY = f"team/{PATH}"


def download(context, one):
    """The PDF as a callback's link gives it, or None if it is gone."""

    async def link():
        async with Outputs(context, one).published() as place:
            return place and place.bucket.link(place.key, timedelta(hours=1))

    found = asyncio.run(link())
    return found and transfer("GET", found.url)


def remove(context, one):
    asyncio.run(Outputs(context, one).remove(one.output.s3))


def test_a_pdf_is_published_replaced_and_expired(context, server, bucket):
    report, large = conversion(output=OUTPUT), random.Random(0).randbytes(1_200_000)
    assert server.contents(bucket) == []
    publish(context, report, large)
    assert download(context, report) == large
    stored = server.client.stat_object(bucket, KEY)
    assert (stored.content_type, stored.metadata["x-amz-meta-pagebinder-owner"]) == (
        "application/pdf",
        "team/report",
    )

    publish(context, report, b"second")
    assert download(context, report) == b"second"

    assert asyncio.run(remove_expired(context, report, report.status.published))
    assert download(context, report) is None
    assert server.contents(bucket) == []
    remove(context, report)
    assert (server.contents(bucket), context.kube.created) == ([], [])


def test_what_others_wrote_is_neither_replaced_nor_removed(context, server, bucket):
    first, second = conversion("first", output=OUTPUT), conversion("second", output=OUTPUT)
    publish(context, first, b"first")
    with pytest.raises(ConversionError, match=r"OutputConflict.*written by team/first"):
        publish(context, second, b"second")
    remove(context, second)
    assert download(context, first) == b"first"

    server.client.put_object(bucket, KEY, BytesIO(b"theirs"), 6)
    with pytest.raises(ConversionError, match="written by something else"):
        asyncio.run(Outputs(context, first).check(first.output.s3))
    remove(context, first)
    assert server.contents(bucket) == [KEY]
    assert server.client.get_object(bucket, KEY).read() == b"theirs"


def test_runs_that_share_a_path_each_remove_their_own_pdf(context, server, bucket):
    owner = {"apiVersion": names.API_VERSION, "kind": names.SCHEDULE_KIND, "name": "daily", "uid": "0" * 36}
    runs = [conversion(name, output=OUTPUT) for name in ("monday", "tuesday", "wednesday")]
    for run in runs:
        run.metadata["ownerReferences"] = [owner]
        publish(context, run, run.name.encode())
    monday, tuesday, wednesday = runs

    remove(context, monday)
    assert download(context, wednesday) == b"wednesday"
    remove(context, wednesday)
    assert context.store.metadata(KEY) is None, "an earlier run's PDF has come back"
    remove(context, tuesday)
    assert server.contents(bucket) == []


def test_scratch_objects_leave_no_version_behind(context, server, bucket):
    store, keys = (
        context.store,
        [f"_pagebinder/test/chunks/team/uid/{name}" for name in ("a", "b & c", "kept")],
    )
    for content in (b"first try", b"second try"):
        transfer("PUT", store.sign("PUT", keys[0]), content=content)
    store.copy(keys[0], keys[1])
    store.put(keys[2], b"")
    assert store.read(keys[1], 100) == b"second try"
    assert sorted(store.keys("_pagebinder/test/")) == keys

    store.remove_all([*keys[:2], f"{keys[0]}-absent"])
    assert server.contents(bucket) == [keys[2]]
    store.remove_all(["team/absent"])
    assert server.contents(bucket) == [keys[2]]
    with pytest.raises(MissingObjectError):
        store.read(keys[0], 100)


def test_copying_what_is_gone_says_so(server):
    with pytest.raises(MissingObjectError):
        wired(storage_endpoint=server.endpoint, storage_bucket="ready").store.copy("absent", "copy")


def test_versioning_that_is_switched_on_later_is_noticed(server, bucket):
    store = wired(storage_endpoint=server.endpoint, storage_bucket=bucket).store
    store.put("a/before", b"x")
    server.client.set_bucket_versioning(bucket, VersioningConfig(ENABLED))
    transfer("PUT", store.sign("PUT", "a/after"), content=b"x")
    store.remove_all(store.keys("a/"))
    assert server.contents(bucket) == []


def test_a_pdf_of_an_earlier_release_stays_readable_and_owned(server, bucket):
    context, report = (
        wired(storage_endpoint=server.endpoint, storage_bucket=bucket),
        conversion(output=OUTPUT),
    )
    context.store.create()

    def publish_as_before():
        """As commit 8a24b62 did: with the marks in the query, from which SeaweedFS does not take them."""
        marks = {"x-amz-meta-pagebinder-owner": "team/report", "x-amz-meta-pagebinder-uid": report.uid}
        url = server.client.get_presigned_url("PUT", bucket, KEY, extra_query_params=marks)
        httpx.put(url, content=b"old", trust_env=False, timeout=60).raise_for_status()
        report.status.result = result_for(b"old", bucket=bucket, key=KEY)
        report.status.published = Published(s3=report.output.s3, time=TIME)

    publish_as_before()
    assert download(context, report) == b"old"
    with pytest.raises(ConversionError, match="OutputConflict"):
        publish(context, conversion("other", output=OUTPUT), b"other")
    publish(context, report, b"new")
    assert download(context, report) == b"new"

    publish_as_before()
    remove(context, report)
    assert server.contents(bucket) == []


def test_a_users_own_store(server, bucket):
    context = wired(storage_endpoint=server.endpoint, storage_bucket="ready")
    report = conversion(uid=bucket, output={"s3": elsewhere(context, server.endpoint, bucket, PATH)})
    with pytest.raises(ConversionError, match="NoSuchBucket") as missing:
        asyncio.run(Outputs(context, report).check(report.output.s3))
    assert not isinstance(missing.value, MissingObjectError)

    server.client.make_bucket(bucket)
    server.client.set_bucket_versioning(bucket, VersioningConfig(ENABLED))
    asyncio.run(Outputs(context, report).check(report.output.s3))
    for pdf in (b"first", b"second"):
        publish(context, report, pdf)
        assert download(context, report) == pdf
    remove(context, report)
    assert server.contents(bucket) == []


def test_a_source_in_a_users_store_keeps_its_coding_and_charset(server, bucket, tmp_path):
    context, stored = wired(), gzip.compress("<p>Příliš žluťoučký".encode("windows-1250"))
    server.client.make_bucket(bucket)
    headers = {"Content-Type": "text/html; charset=windows-1250", "Content-Encoding": "gzip"}
    url = server.client.get_presigned_url("PUT", bucket, "a.html")
    transfer("PUT", url, content=stored, headers=headers)
    report = conversion(source={"s3": elsewhere(context, server.endpoint, bucket, "a.html")})

    async def sign():
        async with Dependencies(context, report).place(report.spec.source.s3, "spec.source.s3") as place:
            return place.bucket.sign("GET", place.key)

    request = Request(report.spec, date(2027, 1, 4), None, None, asyncio.run(sign()))
    assert gather(request, context.settings, tmp_path).tree.body.text() == "Příliš žluťoučký"


def test_a_bucket_with_default_retention(server, bucket):
    server.client.make_bucket(bucket, object_lock=True)
    server.client.set_object_lock_config(bucket, ObjectLockConfig("COMPLIANCE", 1, DAYS))
    context, report = (
        wired(storage_endpoint=server.endpoint, storage_bucket=bucket),
        conversion(output=OUTPUT),
    )
    encrypted = conversion(pdf={"encryption": {"secretRef": {"name": "passwords"}}})
    with pytest.raises(ConversionError, match=r"unencrypted pages.*cannot erase the old versions") as refused:
        asyncio.run(Dependencies(context, encrypted).check())
    assert not refused.value.transient

    asyncio.run(Dependencies(context, report).check())
    publish(context, report, b"locked")
    assert download(context, report) == b"locked"
    remove(context, report)
    assert context.store.keys("") == []
    assert [event["reason"] for event in context.kube.created] == ["VersionKept"]


def test_wrong_keys_are_found_out_at_once(server, bucket, monkeypatch):
    monkeypatch.setattr(
        "tests.operator.wiring.KEYS", {"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b"}
    )
    context = wired(storage_endpoint=server.endpoint, storage_bucket=bucket)
    with pytest.raises(ConversionError, match=r"cannot be found or made .* answered 403"):
        context.store.create()
    with pytest.raises(ConversionError, match="cannot be found or made"):
        asyncio.run(Dependencies(context, conversion()).check())
