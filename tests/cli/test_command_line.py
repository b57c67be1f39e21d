import json
import os
import pty
import re
import shutil
import subprocess
import time
from random import Random

import pytest
from PIL import Image

from examples import handbook
from pagebinder.contract.status import PROGRESS_SECONDS
from tests.support.pdf import COMMAND, Pdf, convert, differences, run_command
from tests.support.server import Server

BOOK = handbook.document("".join(handbook.chapter(number) for number in (1, 2, 3)))


def test_a_manifest_converts_and_flags_win_over_it(tmp_path):
    manifest = tmp_path / "hello.yaml"
    manifest.write_text(
        "kind: ConfigMap\n---\nkind: PdfConversion\nspec:\n"
        "  source: {html: '<h1>Hello</h1>'}\n  footer: {left: from the manifest, right: replaced}\n"
    )
    pdf = convert(manifest, tmp_path, footer__right="{page}", header__left=2027)
    assert pdf.lines == [["2027", "Hello", "from the manifest 1"]]
    assert pdf.status["phase"] == "Succeeded"
    assert pdf.status["chunks"] == {"total": 1, "done": 1, "reused": 0}
    assert pdf.status["result"]["bytes"] == pdf.path.stat().st_size


def test_a_failure_leaves_the_old_pdf_and_prints_its_status(tmp_path):
    output = tmp_path / "out.pdf"
    output.write_text("the old one")
    done = run_command("convert", "-", "-o", output, "--strict", "--json", input=b"<a href=#gone>x</a>")
    assert done.returncode == 1
    assert json.loads(done.stdout)["error"]["reason"] == "LinkBroken"
    assert output.read_text() == "the old one"
    assert [path.name for path in tmp_path.iterdir()] == ["out.pdf"]


@pytest.mark.parametrize(
    "arguments",
    [[], ["-o", "x.pdf", "--engine", "prince"], ["-o", "x.pdf", "--set", "toc"], ["-o", "no/x.pdf"]],
)
def test_wrong_usage_exits_with_2(arguments, tmp_path):
    assert run_command("convert", "-", *arguments, input=b"<p>x", cwd=tmp_path).returncode == 2


def test_a_wrong_field_is_named(tmp_path):
    error = convert("<p>x", tmp_path, fails=True, chunking__page=3).status["error"]
    assert error["reason"] == "InvalidSpec"
    assert "chunking.page" in error["message"]


def test_the_timeout_ends_a_conversion(tmp_path):
    assert (
        convert(BOOK, tmp_path, fails=True, timeout="200ms").status["error"]["reason"] == "DeadlineExceeded"
    )


def test_a_long_wait_gets_a_line_every_few_seconds(tmp_path):
    with Server({"/": lambda _: time.sleep(PROGRESS_SECONDS + 1) or "<p>x"}) as site:
        arguments = ("-o", tmp_path / "out.pdf", "--allow-network", "127.0.0.1", "--json")
        done = run_command("convert", site.url(), *arguments)
    assert re.search(rb"^Planning, reading the document \(\d+ s\)$", done.stderr, re.MULTILINE)
    assert "progress" not in json.loads(done.stdout)


def test_a_terminal_gets_a_progress_bar(tmp_path):
    ours, theirs = pty.openpty()
    command = [COMMAND, "convert", "-", "-o", tmp_path / "out.pdf"]
    subprocess.run(command, input=b"<p>x", stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
    assert "━" in os.read(ours, 1 << 16).decode(errors="replace")
    assert Pdf(tmp_path / "out.pdf").text == "x"


def test_the_cache_renders_only_what_changed_and_gives_a_fresh_result(tmp_path):
    def book(grown):
        chapters = (handbook.chapter(n, 14 * (n == grown)) + f"<img src={n}.png>" for n in range(1, 5))
        return handbook.document("".join(chapters))

    def run(html, *flags):
        (tmp_path / "book.html").write_text(html)
        return convert(
            tmp_path / "book.html",
            tmp_path,
            "--engine",
            "chromium",
            "--toc",
            "--page-numbers",
            *flags,
            chunking__pages=12,
        )

    for number in range(1, 5):
        Image.new("RGB", (40, 40), "red").save(tmp_path / f"{number}.png")
    cache = ("--cache", tmp_path / "cache")
    first = run(book(grown=0), *cache)
    assert first.status["chunks"]["reused"] == 0

    Image.new("RGB", (40, 40), "blue").save(tmp_path / "4.png")
    edited = run(book(grown=2), *cache)
    assert len(edited.words) > len(first.words)
    assert edited.status["chunks"]["total"] - edited.status["chunks"]["reused"] == 2
    assert differences(edited, run(book(grown=2))) == {}


def test_no_temporary_file_outlives_a_conversion(tmp_path):
    font = subprocess.check_output(["fc-match", "--format", "%{file}", "DejaVu Sans"], text=True)
    shutil.copy(font, tmp_path / "own.ttf")
    html = "<style>@font-face { font-family: own; src: url(own.ttf) }</style><p style='font-family: own'>Hi"
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    pdf = convert(html, tmp_path, "--strict", env={"TMPDIR": str(scratch)})
    assert pdf.text == "Hi"
    assert list(scratch.iterdir()) == []


def test_few_pages_of_heavy_images_are_cut_too(tmp_path):
    for number in range(12):
        noise = Image.frombytes("RGB", (1200, 800), Random(number).randbytes(1200 * 800 * 3))
        noise.save(tmp_path / f"{number}.jpg", quality=100, subsampling=0)
    html = "".join(f"<p style='break-before: page'><img src={n}.jpg width=300>" for n in range(12))
    pdf = convert(html, tmp_path)
    assert len({image.tobytes() for image in pdf.images()}) == 12
    assert pdf.status["cuts"] > 0


def test_a_script_can_send_a_file_away_only_under_a_named_root(tmp_path):
    (tmp_path / "data.json").write_text("4711")
    with Server({"/": "ok"}) as server:
        html = f"""<body><script>fetch("data.json").then((answer) => answer.text()).then((text) => {{
            document.body.append(text);
            return fetch("{server.origin}/?" + text, {{mode: "no-cors"}}) }})</script>"""
        allowed = ("--allow-network", "127.0.0.1")
        assert (convert(html, tmp_path, *allowed).text, server.requests) == ("4711", [])
        assert convert(html, tmp_path, *allowed, "--root", tmp_path).text == "4711"
        assert [request.query for request in server.requests] == ["4711"]
