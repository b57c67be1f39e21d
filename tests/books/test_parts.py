"""Parts keep what is theirs, and make one book."""

import subprocess

import pytest

from tests.books.books import bind, error_of, lines, outline, page, parts, sheets, targets, write
from tests.source.helpers import png
from tests.support.pdf import ENGINES, convert, differences

each_engine = pytest.mark.parametrize("engine", ["WeasyPrint", "Chromium"])


@each_engine
def test_numbering_contents_and_running_titles_are_the_books(engine, tmp_path):
    files = {
        "cover.html": page("Cover"),
        "preface.html": page("Preface", sheets("preface", 2)),
        "one.html": page("One", f"<h2>Inner</h2>{sheets('one', 2)}"),
        "more.html": "<p>More of one</p>",
        "two.html": page("Two"),
        "notes.html": page("Notes"),
    }
    book = parts(
        {"url": "cover.html", "numbering": {"style": "None"}, "header": {}},
        {"toc": True, "numbering": {"style": "LowerRoman", "start": 1}},
        "preface.html",
        {"url": "one.html", "numbering": {"style": "Decimal", "start": 1}},
        {"url": "more.html", "footer": {}},
        {"url": "two.html", "startOn": "Right", "title": "Part two"},
        {"url": "notes.html", "numbering": {"style": "UpperAlpha", "start": 1}},
    )
    header = {"left": "{title}: {chapter}"}
    pdf = bind(tmp_path, files, engine=engine, parts=book, pageNumbers=True, header=header)
    assert pdf.reader.page_labels == ["", "i", "ii", "iii", "1", "2", "3", "4", "5", "A"]
    contents = ["Contents", "Preface ii", "One 1", "Inner 1", "Part two 5", "Two 5", "Notes A"]
    assert lines(pdf) == [
        ["Cover"],
        ["Cover: Contents", *contents, "i/iii"],
        ["Cover: Preface", "Preface", "ii/iii"],
        ["Cover: Preface", "preface2", "iii/iii"],
        ["Cover: One", "One", "Inner", "1/5"],
        ["Cover: One", "one2", "2/5"],
        ["Cover: One", "More of one"],
        [],
        ["Cover: Two", "Two", "5/5"],
        ["Cover: Notes", "Notes", "A/A"],
    ]
    assert [*dict.fromkeys(targets(pdf)[1])] == [2, 4, 8, 9]
    assert outline(pdf) == [
        *[(0, "Cover", 0), (0, "Contents", 1), (0, "Preface", 2), (0, "One", 4), (1, "Inner", 4)],
        *[(0, "Part two", 8), (1, "Two", 8), (0, "Notes", 9)],
    ]
    assert pdf.reader.metadata.title == "Cover" and not pdf.warnings


@each_engine
def test_links_between_parts_stay_inside_although_ids_collide(engine, tmp_path):
    hrefs = ["#end", "b/#end", "b/index.html", "b/index.html#no", "gone.html", "https://example.com/x"]
    style = "<style>.ref::after { content: ' page ' target-counter(attr(href), page) }</style>"
    links = "".join(f'<p><a href="{href}">link</a>' for href in hrefs)
    end = '<p style="break-before: page" id="end">End <a href="{}">back</a>'
    files = {
        "a.html": page("A", f'{links}<p><a class="ref" href="b/#end">See</a>{end.format("#top")}', style),
        "b/index.html": page("B", '<a href="#end">own</a>' + end.format("../a.html#end")),
    }
    book = parts("a.html", {"url": "b/", "numbering": {"style": "UpperRoman"}})
    pdf = bind(tmp_path, files, engine=engine, parts=book)
    found = targets(pdf)
    assert found[0][:6] == [1, 3, 2, 2, "https://example.com/x", 3] and set(found[0][6:]) <= {3}
    assert [found[index] for index in (1, 2, 3)] == [[0], [3], [1]]
    assert "See page IV" in pdf.texts[0]
    assert pdf.destinations["end"][0] == 1
    assert [(reason, message.split(" ")[4]) for reason, message in pdf.warnings] == [
        ("LinkBroken", "b/index.html#no"),
        ("LinkBroken", "gone.html"),
    ]
    pdf = bind(tmp_path, files, engine=engine, parts=book, source={"baseUrl": "https://example.com/docs/"})
    assert targets(pdf)[0][:6] == [1, 3, 2, 2, "https://example.com/docs/gone.html", "https://example.com/x"]


def test_each_part_is_what_it_would_be_alone(tmp_path):
    rows = "".join(f"<tr><td>{n}<td>{'word ' * (n % 7)}" for n in range(400))
    files = {
        "a.html": page("A", f"<table>{rows}</table>", "<style>@page { size: A5 } td { color: red }</style>"),
        "b.html": page("B", "<img src=p.png><script>document.write('scripted')</script>"),
        "c.html": page(
            "C", "<p>text " * 300, "<style>body { background: linear-gradient(#fff, #9cf) }</style>"
        ),
        "p.png": png(),
    }
    own = {"url": "c.html", "css": "p { font: 20px monospace }", "page": {"orientation": "Landscape"}}
    book = bind(tmp_path, files, parts=parts("a.html", "b.html", own), chunking={"pages": 4})
    assert book.status["cuts"] > 4 and "b.html has Chromium" in book.status["engineReason"]
    alone = [convert(tmp_path / "book" / name, tmp_path) for name in ("a.html", "b.html")]
    alone.append(bind(tmp_path, tmp_path / "book/c.html", css=own["css"], page=own["page"]))
    joined = tmp_path / "joined.pdf"
    subprocess.run(["qpdf", "--empty", "--pages", *(pdf.path for pdf in alone), "--", joined], check=True)
    assert differences(type(book)(joined), book, navigation=False) == {}


@pytest.mark.parametrize("engine", ENGINES)
def test_fonts_and_pictures_are_stored_once(engine, tmp_path):
    files = {f"{name}.html": page(name, "<img src=p.png>") for name in ("abc", "def", "ghi")} | {
        "p.png": png()
    }
    pdf = bind(tmp_path, files, "--engine", engine, parts=parts("abc.html", "def.html", "ghi.html"))
    listed = [
        subprocess.check_output([*tool, pdf.path]).splitlines()[2:]
        for tool in (["pdffonts"], ["pdfimages", "-list"])
    ]
    assert len(listed[0]) == 1
    assert len(listed[1]) == 3 and len({line.split()[10] for line in listed[1]}) == 1


def test_editing_a_part_renders_only_that_one_again(tmp_path):
    files = {f"{name}.html": page(name, sheets(name, 3) + f"<img src={name}.png>") for name in "abc"}
    files |= {f"{name}.png": png() for name in "abc"}

    def chunks(*names):
        spec = {"parts": parts(*names), "toc": {}, "pageNumbers": True, "chunking": {"pages": 4}}
        pdf = bind(tmp_path, tmp_path / "book", "--cache", tmp_path / "cache", **spec)
        assert lines(pdf)[-1] == ["c3", f"{len(lines(pdf))}/{len(lines(pdf))}"]
        return pdf.status["chunks"]["total"] - pdf.status["chunks"]["reused"]

    write(tmp_path / "book", files)
    assert chunks("a.html", "b.html", "c.html") == 4
    write(tmp_path / "book", {"a.html": page("a", sheets("a", 4)), "new.html": page("New")})
    assert chunks("a.html", "b.html", "c.html") == 1
    # The new part and the contents.
    assert chunks("new.html", "a.html", "b.html", "c.html") == 2


@each_engine
def test_mirrored_pages_keep_their_sides(engine, tmp_path):
    sides = "@page :left { @top-left { content: 'left' } } @page :right { @top-right { content: 'right' } }"
    files = {"a.html": page("A"), "b.html": page("B", sheets("b", 2))}
    pdf = bind(tmp_path, files, engine=engine, parts=parts("a.html", "b.html"), css=sides)
    assert [own[0] for own in lines(pdf)] == ["right", "left", "right"]
    mirrored = "@page :left { margin-left: 10mm } @page :right { margin-left: 50mm }"
    pdf = bind(tmp_path, files, engine=engine, parts=parts("a.html", "b.html"), css=mirrored)
    assert [words and words[0].x > 100 for words in pdf.words] == [True, [], True, False]


def test_the_contents_go_into_a_slot_and_the_source_is_a_part(tmp_path):
    files = {"index.html": page("Front", "<nav data-toc></nav><h2>After</h2>"), "a.md": "# A", "z.md": "# Z"}
    pdf = bind(tmp_path, files, parts=parts("a.md", {}, "z.md"), toc={"title": "Inside"})
    assert lines(pdf)[1] == ["Front", "Inside", "A 1", "Front 2", "After 2", "Z 3", "After"]


def test_a_book_meets_the_standards_with_both_engines(tmp_path, verapdf):
    files = {
        "a.md": "---\nlang: en\n---\n# A\n\n[B](b.html)\n\n| x | y |\n|---|---|\n| 1 | 2 |\n\n"
        "- [x] done[^1]\n\n[^1]: Note",
        "b.html": page("B", "<h3>Deep</h3><p lang=de>Hallo<script>0</script>"),
        "logo.png": png(),
    }
    header = {"html": '<a href="https://example.com/"><img src="logo.png" alt="Logo"></a> {page}'}
    spec = {"parts": parts("a.md", {"url": "b.html", "startOn": "Left"}), "toc": {}, "header": header}
    made = {
        variant: bind(tmp_path, files, pdf={"variant": variant, "watermark": {"text": "DRAFT"}}, **spec).path
        for variant in ("PDF/A-2b", "PDF/UA-1")
    }
    assert verapdf(*made.values()) == {path: (variant, []) for variant, path in made.items()}


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("gone.html", "SourceUnreachable: gone.html was not found"),
        ("empty.md", "SourceEmpty: empty.md is empty"),
        ("file:///etc/hostname", "AddressBlocked: file:///etc/hostname was refused"),
        ({"url": "a.html", "select": "main"}, "UnexpectedPage: a.html: no element matches select 'main'"),
        ({"url": "a.html", "follow": "a["}, "InvalidSpec: a.html: follow 'a[' is not a CSS selector"),
        ({"url": "a.html", "toc": True}, "InvalidSpec: parts.1: a part with toc takes no url"),
        ({"url": "a.html", "header": {"html": "{pgae}"}}, "InvalidSpec: parts.1.header.html has the unknown"),
        (
            {"url": "a.html", "startOn": "Left", "css": "@page :left { margin-left: 5mm }"},
            "InvalidSpec: a.html: its left and right pages differ",
        ),
    ],
)
def test_a_part_that_fails_is_named(part, expected, tmp_path):
    files = {"a.html": page("A"), "empty.md": " ", "ok.md": "Fine"}
    assert error_of(tmp_path, files, parts=parts("ok.md", part)).startswith(expected)
