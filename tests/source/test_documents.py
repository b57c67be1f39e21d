"""Files as people save them, and what is refused."""

import stat
import unicodedata
import zipfile

import pytest

from pagebinder.network.urls import LOCAL_ORIGIN
from pagebinder.source import markup
from tests.source.helpers import GREEN, png, reaching, stored, text, zipped

CZECH = "Příliš žluťoučký kůň úpěl ďábelské ódy"
JAPANESE = "これは日本語の文書です"


@pytest.mark.parametrize(
    ("words", "encoding", "declaration"),
    [
        (CZECH, "utf-8", ""),
        (CZECH, "utf-8-sig", '<meta charset="windows-1250">'),
        (CZECH, "utf-16", '<meta charset="utf-8">'),
        (CZECH, "cp1250", '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=windows-1250">'),
        (CZECH, "cp1250", ""),
        (JAPANESE, "shift_jis", '<meta charset="Shift_JIS">'),
        (JAPANESE, "shift_jis", ""),
    ],
)
def test_encodings(gathered, site, words, encoding, declaration):
    bundle = gathered(site({"a.html": f"{declaration}<P>{words}".encode(encoding)}))
    assert (text(bundle), bundle.warnings) == (words, [])


def test_a_wrong_declaration_is_reported_and_can_be_overridden(gathered, refused, site):
    file = site({"a.html": f'<meta charset="utf-8">\n<p>{CZECH}'.encode("cp1250")})
    assert "line 2 of a.html has bytes that are not utf-8" in gathered(file).warnings[0].message
    assert text(gathered(file, source={"encoding": "windows-1250"})) == CZECH
    assert refused(file, source={"encoding": "klingon"}).reason == "InvalidSpec"


def test_xhtml_is_read_as_its_author_meant(gathered, site):
    page = """<?xml version="1.0"?><!DOCTYPE html [<!ENTITY product "Binder">]>
        <html xmlns="http://www.w3.org/1999/xhtml"><head><title/>
        <style><![CDATA[ p > b {} ]]> i &gt; u {}</style>
        </head><body><a id="top" title="a&nbsp;/>"/>
        <p>&product;&nbsp;1<br/><![CDATA[ <2> ]]></p></body></html>"""
    bundle = gathered(site({"a.xhtml": page}))
    assert text(bundle) == "Binder 1 <2>"
    assert bundle.tree.css_first("style").text() == " p > b {}  i > u {}"
    assert bundle.tree.css_first("body > a:empty").attrs["title"] == "a\xa0/>"
    assert len(bundle.tree.css("br")) == 1


@pytest.mark.parametrize(
    "doctype",
    [
        "",
        "<!DOCTYPE html>",
        '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
        '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "http://example.com/x.dtd">',
    ],
)
def test_the_doctype_and_leading_newlines_survive_serialising(gathered, doctype):
    html = markup.serialise(gathered(f"{doctype}<pre>\n\nx</pre>").tree)
    assert html == f"{doctype}<html><head></head><body><pre>\n\nx</pre></body></html>"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "SourceEmpty"),
        (b"\xef\xbb\xbf \r\n", "SourceEmpty"),
        (b"<html><head><title>x</title></head><body>\n</body></html>", "SourceEmpty"),
        (b"%PDF-1.7\n<< /Type /Catalog >>", "SourceNotHtml"),
        (png(), "SourceNotHtml"),
        (b'{"html": "<p>x</p>"}', "SourceNotHtml"),
        (b"name,size\na,1 < 2\n", "SourceNotHtml"),
        (b'<?xml version="1.0"?><Error><Code>Denied</Code></Error>', "SourceNotHtml"),
        (zipped({"word/document.xml": "<w/>"}), "SourceNotHtml"),
        (zipped({"index.html": "<p>x"})[:-30], "SourceNotHtml"),
    ],
    ids=range(10),
)
def test_what_is_not_a_document_is_refused_by_name(refused, site, content, reason):
    error = refused(site({"report.html": content}))
    assert (error.reason, "report.html" in error.message) == (reason, True)


def test_a_fragment_may_start_with_text(gathered, site):
    assert text(gathered(site({"a.html": "Dear <b>Ada</b>"}))) == "Dear Ada"


def test_expect_selector(gathered, refused):
    assert text(gathered("<main class=report>x</main>", source={"expectSelector": "main.report"})) == "x"
    assert refused("<main>x</main>", source={"expectSelector": "main.report"}).reason == "UnexpectedPage"
    assert refused("<main>x</main>", source={"expectSelector": "main["}).reason == "InvalidSpec"


def test_names_are_found_as_windows_and_macos_find_them(gathered, site):
    page = r'<img src="Obrázky\kůň 1.PNG"><img src="obr%C3%A1zky/k%C5%AF%C5%88%201.png?v=2#x">'
    bundle = gathered(site({"a.html": page, unicodedata.normalize("NFD", "obrázky/kůň 1.png"): png()}))
    assert bundle.assets.failed == {}
    for spelling in ("Obr%C3%A1zky/k%C5%AF%C5%88%201.PNG", "Obr%C3%A1zky%5Ck%C5%AF%C5%88%201.PNG"):
        assert bundle.assets.get(f"{LOCAL_ORIGIN}/{spelling}").media_type == "image/png"


def test_nothing_outside_the_root_is_read(gathered, site, tmp_path):
    outside = tmp_path / "outside.png"
    outside.write_bytes(png())
    names = [
        "../outside.png",
        "%2e%2e/outside.png",
        "..%2Foutside.png",
        outside,
        outside.as_uri(),
        "link.png",
    ]
    page = "".join(f'<img src="{name}">' for name in [*names, "up/outside.png", "nul%00.png"])
    file = site({"a.html": page + f'<a rel="Attachment help" href="{outside.as_uri()}">x</a>'})
    (file.parent / "link.png").symlink_to(outside)
    (file.parent / "up").symlink_to(tmp_path)
    bundle = gathered(file)
    assert bundle.assets.found == {}
    assert bundle.assets.get(outside.as_uri()).reason == "AddressBlocked"
    assert "--root" in bundle.assets.get(f"{LOCAL_ORIGIN}/link.png").message
    assert bundle.tree.css_first("a").attrs["rel"] == "help"


def test_the_root_may_be_above_the_document(gathered, site, tmp_path):
    inside = (tmp_path / "site/c.png").as_uri()
    page = f'<img src="../a.png"><img src="/b.png"><img src="{inside}">'
    file = site({"docs/a.html": page, "a.png": png(), "b.png": png(), "c.png": png()})
    assert stored(gathered(file, root=file.parent.parent)) == {"a.png", "b.png", "c.png"}


def unflagged(files, encoding):
    """A zip whose names are in `encoding` without saying so."""
    names = {name: name.encode(encoding) for name in files if not name.isascii()}
    stand_ins = {name: chr(ord("Q") + at) * len(raw) for at, (name, raw) in enumerate(names.items())}
    archive = zipped({stand_ins.get(name, name): content for name, content in files.items()})
    for name, raw in names.items():
        archive = archive.replace(stand_ins[name].encode(), raw)
    return archive


PAGE = '<img src="obrázky/kůň 1.png"><link rel=stylesheet href="/style.css">'
WINDOWS_ZIP = {"Book\\Index.HTM": PAGE, "Book\\obrázky\\kůň 1.png": png(), "Book\\style.css": ""}
MACOS_ZIP = {
    "Book/": "",
    "Book/book.html": PAGE,
    unicodedata.normalize("NFD", "Book/obrázky/kůň 1.png"): png(),
    "Book/style.css": "",
    "__MACOSX/Book/._book.html": b"\0\5\x16\7",
}


@pytest.mark.parametrize(
    ("files", "encoding"), [(WINDOWS_ZIP, "cp852"), (MACOS_ZIP, "utf-8")], ids=["win", "mac"]
)
def test_zips_as_desktops_make_them(gathered, site, files, encoding):
    bundle = gathered(site({"book.zip": unflagged(files, encoding)}))
    assert stored(bundle) == {"Book/obrázky/kůň 1.png", "style.css"}


def test_entry_chooses_among_a_zips_documents(gathered, refused, site):
    file = site({"a.zip": zipped({"top/a.html": "<p>A", "top/b.html": "<p>B"})})
    assert "set source.entry to one of top/a.html, top/b.html" in refused(file).message
    assert text(gathered(file, source={"entry": "b.html"})) == "B"
    assert refused(file, source={"entry": "../c.html"}).reason == "InvalidSpec"


def test_a_zip_reaches_nothing_outside_itself(gathered, site, tmp_path):
    file = site({"a.zip": "", "beside.png": png(GREEN)})
    link = zipfile.ZipInfo("link.png")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    page = '<img src="link.png"><img src="beside.png"><img src="../escape.png">'
    file.write_bytes(
        zipped({"index.html": page, link: str(file.parent / "beside.png"), "../escape.png": png()})
    )
    bundle = gathered(file)
    assert (bundle.assets.found, len(bundle.assets.failed)) == ({}, 3)
    assert not list(tmp_path.rglob("escape.png"))


@pytest.mark.parametrize(
    ("files", "limit", "chart_value"),
    [
        ({"a.html": "<p>" + "x" * 2000}, {"source_bytes": 1000}, "sourceBytes"),
        ({"a.zip": zipped({"a.html": "<p>" + "x" * 50_000})}, {"source_bytes": 1000}, "sourceBytes"),
        ({"a.zip": zipped({"a.html": "<p>x", "b": bytes(50_000)})}, {"asset_bytes": 9000}, "assetBytes"),
        ({"a.zip": zipped({f"{n}.html": "" for n in range(9)})}, {"asset_files": 5}, "assetFiles"),
        ({"a.html": "<img src=b.png>", "b.png": bytes(2000)}, {"asset_bytes": 1000}, "assetBytes"),
        ({"a.html": "<img src=1><img src=2><img src=3>"}, {"asset_files": 2}, "assetFiles"),
        ({"a.html": "<div>" * 255}, {}, "nesting"),
    ],
)
def test_limits(refused, site, files, limit, chart_value):
    error = refused(site(files), reaching(**limit))
    assert (error.reason, f"limits.{chart_value}" in error.message) == ("SourceTooLarge", True)


def test_nesting_at_the_limit_is_accepted(gathered):
    assert text(gathered("<div>" * 254 + "deep")) == "deep"
