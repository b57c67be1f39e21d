"""What runs in pods, with real engines and a real store. Each step is a process, as it is in a cluster."""

import asyncio
import json
import random
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from datetime import UTC, date, datetime
from io import BytesIO

import pytest
from PIL import Image
from pypdf import PdfReader

from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.status import Progress, stamp
from pagebinder.contract.steps import Outcome
from pagebinder_operator.conversion.launch import Launcher
from pagebinder_operator.jobs import task as objects
from pagebinder_operator.jobs.task import Failure, PodSecret, Source, Task
from pagebinder_operator.runtime.view import View
from pagebinder_operator.store.transfer import RefusalError
from tests.operator.builders import attempt
from tests.operator.conversion.situations import RUN, conversion
from tests.operator.store.token_service import token_service
from tests.operator.wiring import KEYS, transfer, wired
from tests.support.server import Server

POD = """
import os, pathlib, sys
from pagebinder_operator.jobs.task import PodSecret
from pagebinder_operator.worker import contact
from pagebinder_operator.worker.work import Work
contact.PROGRESS_SECONDS = 0.3
secret = PodSecret.model_validate_json(sys.stdin.read())
os.environ.update(secret.environment)
failure = Work(secret, pathlib.Path(sys.argv[1])).do()
print(failure.bounded() if failure else "", end="")
"""
# Each picture is known by its width.
WIDTHS = {"img": 101, "background": 102, "drawn": 103, "margin": 104, "other": 105}
PICTURES = {
    name: Image.frombytes("RGB", (width, 200), random.Random(width).randbytes(width * 600))
    for name, width in WIDTHS.items()
}
ALBUM = """<!doctype html><style>
@page { @top-left { content: url(margin.png) } } h1 { break-before: page } div { height: 600px }
.first { background: url(background.png) no-repeat }</style>
<h1>One</h1><img src=img.png><img src=drawing.svg><div class=first></div><div></div><div></div>
<h1>Two</h1><img src=other.png><div></div><div></div><div></div>"""
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50">
<image href="drawn.png" width="50" height="50"/></svg>"""


class Pods:
    def __init__(self, store, folder):
        self.store, self.folder = store, folder

    def run(self, name, stage, **fields):
        """Runs a step, and returns its failure if it has one."""
        uploads = {one: self.store.sign("PUT", f"{name}/{one}") for one in objects.UPLOADS}
        task = Task(
            stage=stage,
            cores=1,
            uploads=uploads,
            progress=self.store.sign("PUT", f"{name}/progress"),
            **fields,
        )
        self.store.put(f"{name}/task", task.model_dump_json(exclude_unset=True).encode())
        secret = PodSecret(conversion="team/album", task_url=self.url(name, "task"), environment={})
        return self.start(name, secret)

    def start(self, name, secret):
        (self.folder / name).mkdir()
        command = [sys.executable, "-c", POD, self.folder / name]
        said = subprocess.run(
            command, input=secret.model_dump_json().encode(), stdout=subprocess.PIPE, check=True
        )
        return Failure.model_validate_json(said.stdout) if said.stdout else None

    def url(self, name, file=objects.FOLDER):
        return self.store.sign("GET", f"{name}/{file}")

    def read(self, name, file):
        return self.store.read(f"{name}/{file}", 10**8)

    def assets(self, name):
        """The names of the assets that a step has fetched."""
        folder = self.folder / name / "step-0/assets"
        found = json.loads((folder / "index.json").read_text())["found"]
        return {url.rpartition("/")[2] for url, one in found.items() if (folder / one["digest"]).exists()}

    def plan_album(self, engine):
        """Returns the keys of its chunks."""
        with zipfile.ZipFile(album := BytesIO(), "w") as archive:
            archive.writestr("index.html", ALBUM)
            archive.writestr("drawing.svg", DRAWING)
            archive.writestr("data.csv", "a,b")
            for name, picture in PICTURES.items():
                with archive.open(f"{name}.png", "w") as file:
                    picture.save(file, "PNG")
        self.store.put("source/album.zip", album.getvalue())
        spec = ConversionSpec(
            source={"s3": {"path": "album.zip"}},
            engine=engine,
            chunking={"pages": 2},
            pdf={"attachments": [{"url": "data.csv"}]},
        )
        source = Source(spec=spec, today=date.today(), url=self.url("source", "album.zip"))
        assert self.run("plan", "plan", source=source) is None
        return Outcome.model_validate_json(self.read("plan", objects.OUTCOME)).chunks


@pytest.fixture
def pods(starting, bucket, tmp_path):
    minio = starting["minio"]
    minio.wait()
    return Pods(wired(storage_endpoint=minio.endpoint, storage_bucket=bucket).store, tmp_path)


@pytest.mark.parametrize("engine", ["WeasyPrint", "Chromium"])
def test_each_pod_fetches_its_own_pictures_and_none_is_lost(pods, engine):
    keys, steps = pods.plan_album(engine), [pods.url("plan")]
    for key in keys:
        assert pods.run(key, "render", key=key, steps=steps) is None
    assert pods.run("merge", "merge", steps=steps, chunks={key: pods.url(key) for key in keys}) is None

    first, second = sorted(map(pods.assets, keys), key=len, reverse=True)
    assert ({"img.png", "background.png", "drawing.svg"} <= first, second) == (True, {"other.png"})
    assert pods.assets("merge") == {"margin.png"}
    pdf = PdfReader(BytesIO(pods.read("merge", objects.RESULT)))
    assert {image.image.width for page in pdf.pages for image in page.images} == set(WIDTHS.values())
    counted = [Progress.model_validate_json(pods.read(key, "progress")).pages for key in keys]
    assert (sum(counted), all(counted)) == (len(pdf.pages), True)
    assert pdf.attachments["data.csv"] == [b"a,b"]


@pytest.mark.parametrize("engine", ["WeasyPrint", "Chromium"])
def test_a_damaged_picture_fails_the_step_that_shows_it(pods, engine):
    key = pods.plan_album(engine)[0]
    pods.store.put(f"plan/{objects.FOLDER}", pods.read("plan", objects.FOLDER).replace(b"IDAT", b"????"))
    assert pods.run(key, "render", key=key, steps=[pods.url("plan")]).has_lost_step


def test_a_step_outlasts_the_keys_that_it_began_with(pods, starting, bucket, tmp_path, monkeypatch):
    (tmp_path / "token").write_text("the-pods-token")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    life, step = 8, attempt(stage="plan", step="0", folder="f00d")

    def slow_page(_request):
        for _ in range(life + 1):
            launcher.renew_links(step, {})
            time.sleep(1)
        return "<p>Late"

    with token_service(keys=(*KEYS.values(), ""), life=life) as sts, Server({"/": slow_page}) as site:
        storage = {"storage_endpoint": starting["minio"].endpoint, "storage_bucket": bucket}
        context = wired(storage_workload_identity=True, storage_sts_endpoint=sts.url(), **storage)
        late = conversion(status={"startTime": stamp(datetime.now(UTC))}, source={"url": site.url()})
        launcher = Launcher(replace(context, view=View(lambda *_: None)), late)
        launcher._store_task(step, asyncio.run(launcher._source()), {})
        secret = asyncio.run(launcher._pod_secret(step))
        assert pods.start("plan", secret) is None
    with pytest.raises(RefusalError, match="expired"):
        transfer("GET", secret.task_url)
    pdf = pods.store.read(context.scratch.key(late, RUN, step.folder, objects.RESULT), 10**6)
    assert PdfReader(BytesIO(pdf)).pages[0].extract_text() == "Late"
