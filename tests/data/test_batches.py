"""A PDF for each record."""

import json
import subprocess
import zipfile
from random import Random

import pytest
from pypdf import PdfReader

from tests.books.books import bind, lines, outline, write
from tests.source.helpers import png
from tests.support.pdf import Pdf, differences, run_command

each_engine = pytest.mark.parametrize("engine", ["WeasyPrint", "Chromium"])
# All that could pass from one record to the next.
TEMPLATE = """<!doctype html><html lang=en><title>For {{ record.name }}</title>
<style>
  @page { size: A6; @top-center { content: "page " counter(page) " of " counter(pages) } }
  @page :first { margin-top: 40mm } body { font: 10pt DejaVu Sans } body > :first-child { color: red }
  p { counter-increment: n } p::before { content: counter(n) ". " } #end { font-weight: bold }
</style>
<h1>{{ record.name }} {{ record.letter }}</h1><img src="{{ record.picture }}.png" alt="{{ record.name }}">
<a href="#end">down</a> <a href="https://example.com/{{ record.name }}">out</a>
{% for n in range(record.lines) %}<p>{{ record.name }} line {{ n }}</p>{% endfor %}<p id=end>End</p>
"""
LETTERS = "ΩЖℵ♞ß"


def records(count, seed=1):
    random = Random(seed)
    return [
        {"name": f"who{n}x", "letter": LETTERS[n % 5], "picture": n % 5, "lines": random.choice([1, 8, 25])}
        for n in range(count)
    ]


def batch(tmp_path, data, *flags, files=None, output="out", fails=False, **spec):
    pictures = {f"{n}.png": png(size=(10 + n, 10)) for n in range(5)}
    write(tmp_path / "book", files or {"index.html": TEMPLATE, **pictures})
    write(
        tmp_path, {"d.jsonl": "\n".join(map(json.dumps, data)), "spec.json": json.dumps({"each": {}, **spec})}
    )
    done = run_command(
        "convert",
        "book",
        "--spec",
        "spec.json",
        "--data",
        "d.jsonl",
        "-o",
        output,
        "--json",
        *flags,
        cwd=tmp_path,
    )
    assert done.returncode == int(fails), done.stderr.decode()
    return json.loads(done.stdout)


def index(folder):
    return json.loads((folder / "index.json").read_text())["records"]


@each_engine
@pytest.mark.parametrize("tagged", [False, True])
def test_a_record_is_what_it_would_be_alone_and_holds_nothing_of_another(engine, tagged, tmp_path):
    data, options = records(5, seed=tagged), {"engine": engine, "pdf": {"tagged": tagged}}
    status = batch(tmp_path, data, **options)
    assert status["records"] == {"total": 5, "done": 5, "failed": 0}
    assert status["result"]["pages"] == sum(item["pages"] for item in index(tmp_path / "out"))
    write(tmp_path / "book", {"alone.html": "{% set record = data %}" + TEMPLATE})
    for number, record in enumerate(data, 1):
        own = Pdf(tmp_path / f"out/{number}.pdf")
        if number % 2 == tagged:
            alone = bind(tmp_path, tmp_path / "book/alone.html", data={"values": record}, **options)
            assert differences(alone, own) == {} and own.reader.metadata == alone.reader.metadata
        plain = subprocess.check_output(["qpdf", "--qdf", "--object-streams=disable", own.path, "-"])
        assert plain.count(b"/Subtype /Image") == 1
        for other in data:
            assert (other["name"].encode() in plain) == (other is record)
            assert (f"<{ord(other['letter']):04x}>".encode() in plain.lower()) == (other is record)


def test_a_bad_record_stops_no_other_and_shows_no_data(tmp_path):
    data = records(5)
    del data[1]["lines"]
    data[2]["name"], data[3]["picture"] = "../escape", "hush-hush"
    status = batch(tmp_path, data, each={"fileName": "2027/{{ record.name }}"}, failOn=["All"], fails=True)
    assert status["records"] == {"total": 5, "done": 2, "failed": 3}
    assert status["error"]["reason"] == "RecordsFailed"
    assert "record 2: TemplateError: index.html, line 9: lines is missing" in status["error"]["message"]
    listed = index(tmp_path / "out")
    assert [item.get("error", {}).get("reason") for item in listed] == [
        None,
        *["TemplateError"] * 2,
        "AssetMissing",
        None,
    ]
    assert sorted(path.name for path in tmp_path.rglob("*.pdf")) == ["who0x.pdf", "who4x.pdf"]
    assert "hush" not in json.dumps([status, listed]) and "escape" not in json.dumps([status, listed])

    status = batch(tmp_path, data, each={"deliver": "Zip"}, output="out.zip", fails=True)
    assert "nothing is delivered" in status["error"]["message"] and not (tmp_path / "out.zip").exists()
    status = batch(
        tmp_path, [{"n": "a"}, {"n": "b"}, {"n": "A"}], each={"fileName": "{{ record.n }}"}, fails=True
    )
    assert status["error"] == {
        "reason": "DataInvalid",
        "message": "records 1 and 3 have the same each.fileName",
    }
    assert not status["chunks"]["total"]


def test_a_rerun_renders_what_changed_and_removes_what_is_gone(tmp_path):
    data, cache = records(6), tmp_path / "cache"

    def rendered(**options):
        before = set(cache.rglob("*.pdf"))
        batch(tmp_path, data, "--cache", cache, each={"fileName": "{{ record.name }}.pdf"}, **options)
        return len(set(cache.rglob("*.pdf")) - before)

    assert rendered() == 6
    write(tmp_path / "out", {"mine.pdf": "kept"})
    data[3]["lines"] += 1
    data[:1] = [{**data[0], "name": "new"}]
    del data[1]
    assert rendered(revision="2") == 2
    names = ["index.json", "mine.pdf", "new.pdf", *(f"who{n}x.pdf" for n in range(2, 6))]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == names
    assert rendered(files={"4.png": png(size=(9, 9))}) == 1
    assert ("image", 9, 9) in Pdf(tmp_path / "out/who4x.pdf").pictures[0]
    data[0]["name"] = "mine"
    status = batch(tmp_path, data, each={"fileName": "{{ record.name }}"}, fails=True)
    assert status["error"]["reason"] == "OutputConflict" and (tmp_path / "out/mine.pdf").read_text() == "kept"


def test_each_file_of_a_zip_has_its_own_password(tmp_path):
    data = [{**record, "pin": f"00{number}"} for number, record in enumerate(records(2))]
    each = {"deliver": "Zip", "password": "{{ record.pin }}"}
    batch(tmp_path, data, each=each, output="out.zip", pdf={"encryption": {"permissions": ["Print"]}})
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == ["1.pdf", "2.pdf"]
        reader = PdfReader(archive.open("2.pdf"))
        assert [reader.decrypt(pin).name for pin in ("", "000", "001")] == [
            *["NOT_DECRYPTED"] * 2,
            "USER_PASSWORD",
        ]
        assert "who1x" in reader.pages[0].extract_text()


@each_engine
def test_a_print_file_numbers_each_record_and_starts_it_on_the_right(engine, tmp_path, verapdf):
    data = [{**record, "lines": count} for record, count in zip(records(3), (1, 8, 1), strict=True)]
    options = {"engine": engine, "pdf": {"variant": "PDF/A-2a+PDF/UA-1"}}
    batch(tmp_path, data, each={"deliver": "OnePdf", "startOn": "Right"}, output="all.pdf", **options)
    pdf = Pdf(tmp_path / "all.pdf")
    assert [own[:1] for own in lines(pdf)] == [
        ["page 1 of 1"],
        [],
        ["page 1 of 2"],
        ["page 2 of 2"],
        ["page 1 of 1"],
    ]
    assert pdf.reader.page_labels == ["1", "", "1", "2", "1"]
    assert pdf.reader.pages[2]["/Annots"][0]["/Dest"][0] == pdf.reader.pages[3].indirect_reference
    # Two lines of heading, and each of the three fonts once.
    assert len(subprocess.check_output(["pdffonts", pdf.path]).splitlines()) == 2 + 3
    assert [
        broken for flavour in ("2a", "ua1") for _, broken in verapdf(pdf.path, flavour=flavour).values()
    ] == [[], []]


def test_a_record_may_be_a_long_book_with_scripts(tmp_path):
    files = {
        "cover.html": "<h1>{{ record.name }}</h1><script src=app.js></script>"
        "<script>show('{{ record.name }}')</script>",
        "app.js": "async function show(name) {"
        "document.body.append(name, await (await fetch('t.txt')).text()) }",
        "t.txt": " fetched",
        "rows.md": "# Rows\n{% for n in range(150) %}\n\nRow {{ n }} of {{ record.name }}\n{% endfor %}",
    }
    spec = {
        "parts": [{"url": "cover.html"}, {"url": "rows.md"}],
        "chunking": {"pages": 1},
        "pageNumbers": True,
    }
    status = batch(tmp_path, [{"name": "O'Neil"}, {"name": "Two"}], files=files, **spec)
    first, second = (Pdf(tmp_path / f"out/{number}.pdf") for number in (1, 2))
    assert lines(first)[0] == ["O'Neil", "O'Neil fetched", f"1/{len(first.lines)}"] and not status["warnings"]
    assert second.text.count("of Two") == 150 and [title for _, title, _ in outline(second)] == [
        "Two",
        "Rows",
    ]
