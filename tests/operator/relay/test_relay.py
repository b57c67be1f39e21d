import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from pagebinder.contract.status import stamp
from pagebinder_operator.relay.access import PASS_HEADER, pass_annotation
from pagebinder_operator.relay.server import DOWNLOADS_AT_ONCE, Relay
from pagebinder_operator.web import serving
from tests.operator.store.mock_s3 import MockS3
from tests.operator.wiring import conversion, publish, wired

NOW = datetime(2027, 1, 5, tzinfo=UTC)


def ago(minutes):
    return stamp(NOW - timedelta(minutes=minutes))


def finished(s3, written, ended, generation=1):
    """A context with a published conversion, and a pass on it."""
    context, report = wired(storage_endpoint=s3.origin), conversion()
    publish(context, report, b"pdf")
    status = {"phase": "Succeeded", "observedGeneration": generation, "completionTime": ended}
    report.metadata |= {"generation": generation, "annotations": {pass_annotation("key"): written}}
    context.kube.by_name["pdfconversions", "report"] = report.body | {
        "status": report.status.as_json() | status
    }
    context.kube.answered_at = NOW
    return context


@asynccontextmanager
async def downloader(context):
    application = web.Application(middlewares=[serving._answer_problems])
    application.add_routes(Relay(context, None).routes)
    async with TestClient(TestServer(application)) as client:

        async def download():
            response = await client.get("/team/report/pdf", headers={PASS_HEADER: "key"})
            return response.status, await response.read()

        yield download


@pytest.mark.parametrize(
    ("written", "ended", "generation", "holds"),
    [
        (ago(9), ago(600), 1, True),
        (ago(11), ago(600), 1, False),
        (ago(-600), ago(600), 1, False),
        ("", ago(600), 1, False),
        ("2027-01-05", ago(600), 1, False),
        # Its maker has waited for hours, and may not renew it.
        (ago(600), ago(9), 1, True),
        # A later run does not bring it back.
        (ago(600), ago(1), 2, False),
    ],
)
def test_a_pass_runs_out(written, ended, generation, holds):
    async def download_once():
        async with downloader(context) as download:
            return await download()

    with MockS3() as s3:
        context = finished(s3, written, ended, generation)
        status, content = asyncio.run(download_once())
    assert (status, content == b"pdf", b"run out" in content) == (200 if holds else 403, holds, not holds)


def test_downloads_from_a_slow_store_take_no_thread_from_the_reconciles():
    is_slow, go_on, arrivals = False, threading.Event(), []

    def hold(request):
        if is_slow and not go_on.is_set():
            arrivals.append(request)
            go_on.wait(120)

    async def download_many():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        async with downloader(context) as download, asyncio.timeout(60):
            downloads = asyncio.gather(*(download() for _ in range(DOWNLOADS_AT_ONCE)))
            while len(arrivals) < DOWNLOADS_AT_ONCE:
                await asyncio.sleep(0.01)
            await asyncio.to_thread(go_on.set)
            return await downloads

    with MockS3(hold) as s3:
        context, is_slow = finished(s3, ago(0), ago(0)), True
        assert set(asyncio.run(download_many())) == {(200, b"pdf")}
