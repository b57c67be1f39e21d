"""A chunk in the cache is used only if it is as it was written."""

import shutil

import pytest

from pagebinder.driver.cache import ChunkCache
from tests.support.pdf import convert


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda chunk: (chunk / "0.pdf").write_text("pag"), id="truncated"),
        pytest.param(lambda chunk: (chunk / "0.pdf").write_text("paGes"), id="changed"),
        pytest.param(lambda chunk: (chunk / "0.pdf").unlink(), id="a file is gone"),
        pytest.param(lambda chunk: (chunk / "checksum").unlink(), id="no checksum"),
        pytest.param(lambda chunk: shutil.rmtree(chunk) or chunk.touch(), id="no folder"),
        pytest.param(
            lambda chunk: shutil.copytree(chunk.with_name("b"), chunk, dirs_exist_ok=True), id="another key's"
        ),
    ],
)
def test_a_damaged_chunk_is_not_found_and_is_replaced(damage, tmp_path):
    rendered = tmp_path / "rendered"
    rendered.mkdir()
    (rendered / "0.pdf").write_text("pages")
    cache = ChunkCache(tmp_path / "cache")
    for key in "ab":
        cache.keep(key, rendered)
    damage(cache.find("a"))
    assert cache.find("a") is None
    cache.keep("a", rendered)
    assert (cache.find("a") / "0.pdf").read_text() == "pages"
    assert sorted(path.name for path in (tmp_path / "cache").iterdir()) == ["a", "b"]


def test_a_conversion_renders_a_truncated_chunk_again(tmp_path):
    source = tmp_path / "in.html"
    source.write_text("".join(f"<h1 style='break-before: page'>Part {n}</h1>" for n in range(6)))
    flags = ("--engine", "weasyprint", "--jobs", 1, "--cache", tmp_path / "cache")
    convert(source, tmp_path, *flags, chunking__pages=2)
    victim = next((tmp_path / "cache").glob("*/0/0.pdf"))
    victim.write_bytes(victim.read_bytes()[:500])
    pdf = convert(source, tmp_path, *flags, chunking__pages=2)
    assert pdf.texts == [f"Part {n}" for n in range(6)]
    assert pdf.status["chunks"]["reused"] == pdf.status["chunks"]["total"] - 1 > 0
