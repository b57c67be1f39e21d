"""What a pod stores and fetches, against a store in memory."""

import hashlib
import random
import tracemalloc
from base64 import b64encode
from io import BytesIO

import httpx
import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.exchange.assets import at_hand
from pagebinder_operator.jobs.task import MAX_DAMAGED_CHUNKS, Failure, Task
from pagebinder_operator.worker.archives import Archive, DamagedError, pack
from pagebinder_operator.worker.failures import StepError
from pagebinder_operator.worker.files import Files
from pagebinder_operator.worker.inputs import STEP_LABEL, fetch_chunks, fetched_steps
from pagebinder_operator.worker.links import Links
from pagebinder_operator.worker.ranges import TAIL
from tests.operator.conversion.situations import A, B, C

URL = "http://store.test/"
MIB = 2**20
CHUNK = {"report.json": b"{}", "pages/0.pdf": random.Random(0).randbytes(300)}


class Store:
    def __init__(self, folder):
        self.folder, self.objects, self.sent, self.serves_ranges = folder, {}, 0, True
        self.files = Files(
            lambda: httpx.Client(transport=httpx.MockTransport(self._answer)), Links(folder / "links")
        )

    def add(self, name, label, contents):
        for path, content in contents.items():
            (self.folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name / path).write_bytes(content)
        self.files.upload_folder(self.folder / name, URL + name, label)

    def _answer(self, request):
        name, headers = request.url.path[1:], {}
        if request.method == "PUT":
            content = self.objects[name] = request.read()
            assert request.headers["Content-Length"] == str(len(content))
            assert request.headers["Content-MD5"] == b64encode(hashlib.md5(content).digest()).decode()
            return httpx.Response(200)
        if (content := self.objects.get(name)) is None:
            return httpx.Response(404, stream=httpx.ByteStream(b""))
        if self.serves_ranges and "Range" in request.headers:
            first, last = request.headers["Range"].removeprefix("bytes=").split("-")
            headers["Content-Range"] = f"bytes {first}-{last}/{len(content)}"
            content = content[int(first) : int(last) + 1] if first else content[-int(last) :]
        self.sent += len(content)
        headers["Content-Length"] = str(len(content))
        return httpx.Response(200, headers=headers, stream=httpx.ByteStream(content))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "sent")


@pytest.fixture
def pod(tmp_path):
    (tmp_path / "pod").mkdir()
    return tmp_path / "pod"


def task(stage, **fields):
    return Task(stage=stage, cores=1, uploads={}, progress="", **fields)


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def read_photo(store, task, pod):
    """Does what a stage does that shows one of the assets. Returns the plan's folder."""
    with fetched_steps(store.files, task, pod) as steps:
        at_hand(steps.plan / "assets/photo").read_bytes()
    return steps.plan


ASSETS = {"assets/a-photo": b"o" * MIB, "assets/index.json": b"{}", "assets/photo": b"a" * MIB}
PLAN = ASSETS | {"plan.json": b"p" * MIB} | {f"tasks/{key}": key.encode() * 10_000 for key in (A, B, C)}


@pytest.mark.parametrize(
    ("stage", "names"), [("render", ["assets/photo", f"tasks/{B}"]), ("merge", ["assets/photo", "plan.json"])]
)
def test_a_pod_fetches_only_what_it_reads(store, pod, stage, names):
    store.add("plan", STEP_LABEL, PLAN)
    names = [*names, "assets/index.json"]
    plan = read_photo(store, task(stage, key=B, steps=[URL + "plan"]), pod)
    assert contents(plan) == {name: PLAN[name] for name in names}
    assert store.sent < sum(len(PLAN[name]) for name in names) + TAIL + 1000


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-30],
        lambda data: data[:10],
        lambda data: data.replace(b"a" * 99, b"?" + b"a" * 98, 1),
        lambda _: None,
    ],
    ids=["cut short", "a stump", "one byte", "gone"],
)
def test_a_damaged_plan_is_reported(store, pod, damage):
    store.add("plan", STEP_LABEL, PLAN)
    store.objects["plan"] = damage(store.objects["plan"])
    with pytest.raises(StepError) as raised:
        read_photo(store, task("render", key=A, steps=[URL + "plan"]), pod)
    assert raised.value.failure.has_lost_step


def test_a_store_without_ranges_is_named(store, pod):
    store.add("plan", STEP_LABEL, PLAN)
    store.serves_ranges = False
    with pytest.raises(ConversionError, match="Range header"):
        read_photo(store, task("merge", steps=[URL + "plan"]), pod)


def test_a_merge_reports_every_chunk_that_it_cannot_use(store, pod):
    store.add("whole", "whole", CHUNK)
    whole = store.objects["whole"]
    store.objects |= {"short": whole[:400], "empty": b"", "mistaken": whole}
    keys = ["whole", "short", "empty", "mistaken", "gone"]
    with pytest.raises(StepError) as raised:
        fetch_chunks(store.files, task("merge", chunks={key: URL + key for key in keys}), pod)
    assert raised.value.failure.damaged_chunks == keys[1:]
    assert contents(pod / "whole") == CHUNK


@pytest.mark.parametrize("filler", [bytes(12), b"\xff"])
def test_damage_anywhere_is_noticed_or_harmless(store, pod, filler):
    store.add("chunk", A, CHUNK)
    whole, noticed = store.objects["chunk"], 0
    for at in range(len(whole)):
        try:
            Archive(BytesIO(whole[:at] + filler + whole[at + len(filler) :]), A).unpack(pod, lambda _: True)
        except DamagedError:
            noticed += 1
        else:
            assert contents(pod) == CHUNK
    assert noticed > len(whole) / 2


def test_the_longest_report_fits_a_termination_message():
    failure = Failure(reason="RenderFailed", message="x" * 5000, damaged_chunks=[A] * MAX_DAMAGED_CHUNKS)
    assert len(Failure.model_validate_json(failure.bounded()).damaged_chunks) == MAX_DAMAGED_CHUNKS


def test_no_file_is_held_in_memory(tmp_path, pod):
    (tmp_path / "out").mkdir()
    with (tmp_path / "out/large").open("wb") as large:
        large.truncate(40 * MIB)
    tracemalloc.start()
    try:
        with (tmp_path / "archive").open("w+b") as archive:
            archive.writelines(pack(tmp_path / "out", A))
            Archive(archive, A).unpack(pod, lambda _: True)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert ((pod / "large").stat().st_size, peak < 10 * MIB) == (40 * MIB, True)
