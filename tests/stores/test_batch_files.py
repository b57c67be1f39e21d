"""The files of a batch on each real store, in a bucket with versions and one without."""

import asyncio
import hashlib
from io import BytesIO

import pytest

from pagebinder.contract.errors import ConversionError, Problem
from pagebinder.contract.parcel import Item, write_index
from pagebinder_operator.conversion.act import remove_expired
from pagebinder_operator.data.outputs import Outputs
from tests.operator.wiring import conversion, publish, result_for


def batch(name="statements", path="out/"):
    return conversion(name, data={"url": "a.csv"}, each={}, output={"s3": {"path": path}})


def deliver(context, one, files):
    """Publishes files, by name. One with no content stands for a record that failed."""
    items = [
        Item(number, name, 1, len(content), hashlib.sha256(content).hexdigest())
        if content
        else Item(number, name, error=Problem("TemplateError", "why"))
        for number, (name, content) in enumerate(files.items(), 1)
    ]
    write_index(items, index := BytesIO())
    parcel = index.getvalue() + b"".join(filter(None, files.values()))
    publish(context, one, parcel, result_for(index.getvalue()))
    return parcel


def download(context, one):
    async def read():
        outputs = Outputs(context, one)
        async with outputs.published() as place:
            return b"".join(outputs.blocks(place, one.status.result))

    return asyncio.run(read())


def test_a_rerun_writes_what_changed_and_removes_what_is_gone(context, server, bucket, monkeypatch):
    one, below = batch(), batch(path="out/below/")
    first = deliver(context, one, {"a.pdf": b"a", "b.pdf": b"b", "ž 1+1/c.pdf": b"c", "failing.pdf": b"f"})
    assert (download(context, one), one.status.result.key) == (first, "team/out/index.json")
    deliver(context, below, {"d.pdf": b"d"})
    server.client.put_object(bucket, "team/out/theirs.pdf", BytesIO(b"x"), 1)
    written, write = [], context.store.write_file
    monkeypatch.setattr(
        context.store, "write_file", lambda key, *rest: (written.append(key), write(key, *rest))
    )

    second = deliver(context, one, {"a.pdf": b"a", "b.pdf": b"changed", "failing.pdf": None})
    assert download(context, one) == second
    assert [key for key in written if key.endswith(".pdf")] == ["team/out/b.pdf"]
    others = ["team/out/below/d.pdf", "team/out/below/index.json", "team/out/theirs.pdf"]
    own = [f"team/out/{name}" for name in ("a.pdf", "b.pdf", "failing.pdf", "index.json")]
    assert sorted(context.store.keys("team/")) == sorted(own + others)

    assert asyncio.run(remove_expired(context, one, one.status.published))
    assert sorted(server.contents(bucket)) == others


def test_nothing_is_written_if_one_file_is_another_s(context, server, bucket):
    server.client.put_object(bucket, "team/out/b.pdf", BytesIO(b"theirs"), 6)
    with pytest.raises(ConversionError, match=r"OutputConflict.*out/b.pdf.*written by something else"):
        deliver(context, batch(), {"a.pdf": b"a", "b.pdf": b"b"})
    assert server.contents(bucket) == ["team/out/b.pdf"]


@pytest.mark.parametrize("name", ["../up.pdf", "/root.pdf", "a/../../up.pdf", "index.json"])
def test_a_pod_cannot_name_a_file_outside_the_folder(name, context, server, bucket):
    with pytest.raises(ConversionError, match="not those of its index"):
        deliver(context, batch(), {"a.pdf": b"a", name: b"b"})
    assert server.contents(bucket) == []
