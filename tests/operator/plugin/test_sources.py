"""What `kubectl pdf convert` sends of a folder, and what lets a dated report reuse its chunks."""

import zipfile
from contextlib import asynccontextmanager
from datetime import date

import pytest
from typer import BadParameter
from typer.testing import CliRunner

from pagebinder.cli.inputs import Inputs, read_inputs
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.steps import Request
from pagebinder.source.gather import gather
from pagebinder_operator.plugin import app
from pagebinder_operator.plugin.actions import pack
from pagebinder_operator.plugin.cluster import Cluster
from pagebinder_operator.resources.base import as_json
from tests.books.books import bind, page, write
from tests.operator.api_server import ApiServer
from tests.source.helpers import png, reaching
from tests.support.server import Server

SENT = {
    "book/index.html": """<link rel=stylesheet href=../css/a.css?v=2><img data-src="lazy one.png">
        <iframe src=frame.html></iframe><iframe srcdoc="<img src=inner.png>"></iframe><img src=missing.png>
        <img src=link.png><img src=https://example.com/private.txt><a href=private.txt>not an asset</a>
        <script type=module src=js/app.js></script>
        <script>fetch("data.json?x"); fetch(".env.local")</script>""",
    "css/a.css": "@import 'b'; p { background: url(../book/index.html) }",
    "css/b": "@font-face { src: url(f.woff2) }",
    "css/f.woff2": "",
    "book/lazy one.png": "",
    "book/frame.html": "<img src=drawing.svg>",
    "book/drawing.svg": "<svg><image href=photo.jpg /></svg>",
    "book/photo.jpg": "",
    "book/inner.png": "",
    "book/js/app.js": "import './part.js'; fetch(`rows.csv`)",
    "book/js/part.js": "",
    "book/rows.csv": "",
    "book/data.json": "",
    "book/attached.xml": "",
    "book/stamp.png": "",
    "tiles/1/2.png": "",
}


def test_only_what_the_document_names_is_sent(tmp_path):
    root = tmp_path / "root"
    for name, text in (SENT | {"book/private.txt": "", "book/.env.local": "", "../outside.png": ""}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "book/link.png").symlink_to(tmp_path / "outside.png")
    fields = {"css": "p { background: url(stamp.png) }", "pdf": {"attachments": [{"url": "attached.xml"}]}}
    spec = ConversionSpec.model_validate({"source": {"html": ""}} | fields)

    inputs = Inputs({}, root / "book/index.html", root)
    with zipfile.ZipFile(pack(spec, inputs, [root / "tiles"], tmp_path)) as archive:
        assert sorted(archive.namelist()) == sorted(SENT)
    assert spec.source.entry == "book/index.html"
    with pytest.raises(BadParameter, match="--root"):
        pack(spec, inputs, [tmp_path / "outside.png"], tmp_path)


def test_a_template_is_sent_with_what_it_includes_and_with_its_data(tmp_path):
    sent = {
        "index.html": '{% extends "layout/base.html" %}',
        "layout/base.html": "<img src=logo.png><style>{%- include 'a.css' %}</style><p>{{ data[0].name }}",
        "a.css": "p { background: url(stamp.png) }",
        "logo.png": png(),
        "stamp.png": png(),
    }
    root = write(tmp_path / "root", sent | {"private.html": ""})
    write(tmp_path, {"rows.csv": "name\nAnn\n"})
    unset = dict.fromkeys(("spec_file", "root", "select", "follow"))
    inputs = read_inputs([str(root / "index.html")], tmp_path, data=str(tmp_path / "rows.csv"), **unset)
    spec = ConversionSpec.model_validate(inputs.fields | {"source": {"html": ""}})
    archive = pack(spec, inputs, [], tmp_path)
    with zipfile.ZipFile(archive) as files:
        assert sorted(files.namelist()) == sorted([*sent, spec.data.url])
    assert bind(tmp_path, archive, data={"url": spec.data.url}, failOn=["All"]).text == "Ann"


def test_a_book_is_sent_with_its_pages_and_converts_as_it_does_here(tmp_path):
    sent = {
        "site/index.html": page("Home", "<a rel=next href=two/>next</a>"),
        "site/two/index.html": page("Two", "<img src=../p.png><a href=../unread.html>not followed</a>"),
        "site/p.png": png(),
        "notes/a b.md": "# Notes\n\n![](q.png)",
        "notes/q.png": png(),
        "logo.png": png(),
    }
    root = write(tmp_path / "root", sent | {"site/unread.html": "", "notes/private.txt": ""})
    sources = [str(root / "site/index.html"), str(root / "notes/a b.md")]
    inputs = read_inputs(sources, tmp_path, spec_file=None, root=root, select=None, follow="a[rel=next]")
    spec = ConversionSpec.model_validate(inputs.fields | {"header": {"html": "<img src=logo.png>"}})
    archive = pack(spec, inputs, [], tmp_path)
    assert sorted(zipfile.ZipFile(archive).namelist()) == sorted(sent)
    pdf = bind(tmp_path, archive, **as_json(spec))
    assert pdf.texts == ["Home next", "Two not followed", "Notes"]
    assert [reason for reason, _ in pdf.warnings] == ["LinkBroken"]

    inputs = read_inputs([str(root / "notes")], tmp_path, spec_file=None, root=None, select=None, follow=None)
    spec = ConversionSpec.model_validate(inputs.fields)
    assert sorted(zipfile.ZipFile(pack(spec, inputs, [], tmp_path)).namelist()) == [
        "a b.md",
        "private.txt",
        "q.png",
    ]


@pytest.mark.parametrize(
    ("link", "base"),
    [
        ("#top", "/a/"),
        ("other.html", "/a/"),
        ("./", "/a/b.html"),
        ("?day=1", "/a/b.html"),
        ("b.html?day=2#top", "/a/b.html?day=2"),
        ("", "/a/b.html?day=2"),
    ],
)
def test_base_address_loses_its_date_unless_a_link_needs_it(link, base, tmp_path):
    with Server({"/a/b.html": f'<a href="{link}">x</a>'}) as server:
        spec = ConversionSpec.model_validate({"source": {"url": server.url("/a/b.html?day=2")}})
        assert gather(Request(spec, date(2027, 1, 4)), reaching(server), tmp_path).base_url == server.url(
            base
        )


@pytest.mark.parametrize(
    ("arguments", "is_private"), [(["a.html"], True), (["a.html", "--root", "."], False), (["a.zip"], False)]
)
def test_files_from_an_assumed_folder_are_sent_as_private(arguments, is_private, tmp_path, monkeypatch):
    @asynccontextmanager
    async def connect(*_):
        async with server.kube() as kube:
            yield Cluster(kube, "team")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(app, "connect", connect)
    (tmp_path / "a.html").write_text("<p>x")
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.html")
    with ApiServer() as server:
        error = {"reason": "RenderFailed", "message": "as arranged"}
        server.status = {"phase": "Failed", "observedGeneration": 1, "relay": "system/op", "error": error}
        CliRunner().invoke(app.app, ["convert", *arguments, "-o", "out.pdf", "--keep"])
    (resource,) = server.conversions.values()
    assert resource["spec"]["source"]["upload"].get("private", False) is is_private
