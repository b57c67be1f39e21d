"""An existing PDF as a part."""

import subprocess
from io import BytesIO

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Highlight
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    RectangleObject,
    StreamObject,
    read_object,
)

from tests.books.books import bind, error_of, lines, outline, page, parts, sheets, write
from tests.support.pdf import Pdf, alone, convert, differences


@pytest.fixture(scope="module")
def letter(tmp_path_factory):
    """Two pages as WeasyPrint writes them, with an outline and links."""
    links = '<a href="#end">end</a> <a href="https://example.com/">out</a>'
    html = page("Letter", f'{links}<h2 id=end style="break-before: page">End</h2>')
    return alone(
        write(tmp_path_factory.mktemp("letter"), {"letter.html": html}) / "letter.html", "weasyprint"
    ).path


def syntax(text):
    return read_object(BytesIO(text.encode()), None)


def written(writer):
    writer.write(file := BytesIO())
    return file.getvalue()


def drawing(content, resources="<<>>"):
    writer = PdfWriter()
    sheet, stream = writer.add_blank_page(300, 300), StreamObject()
    stream.set_data(content.encode())
    sheet[NameObject("/Contents")], sheet[NameObject("/Resources")] = (
        writer._add_object(stream),
        syntax(resources),
    )
    return writer


def test_it_keeps_its_pages_links_and_outline(letter, tmp_path):
    files = {
        "a.html": page("A", '<p id=end><a href="l.pdf#end">in</a> <a href="l.pdf#page=1">first</a>'),
        "l.pdf": letter.read_bytes(),
        "z.md": "# Z",
    }
    book = parts("a.html", {"url": "l.pdf", "title": "The letter"}, "z.md")
    pdf = bind(
        tmp_path,
        files,
        parts=book,
        toc={},
        pageNumbers=True,
        header={"left": "head"},
        pdf={"watermark": {"text": "DRAFT"}},
    )
    assert [line for line in lines(pdf)[0] if line[-1].isdigit()] == [
        "A 2",
        "The letter 3",
        "Letter 3",
        "End 4",
        "Z 5",
        "1/5",
    ]
    assert outline(pdf)[2:] == [(0, "The letter", 2), (1, "Letter", 2), (2, "End", 3), (0, "Z", 4)]
    assert [pdf.destinations[link.get_object()["/Dest"]][0] for link in pdf.reader.pages[1]["/Annots"]] == [
        3,
        2,
    ]
    inner, outer = (link.get_object() for link in pdf.reader.pages[2]["/Annots"])
    assert (
        inner["/Dest"][0] == pdf.reader.pages[3].indirect_reference
        and outer["/A"]["/URI"] == "https://example.com/"
    )
    subprocess.run(["qpdf", pdf.path, "--pages", ".", "3-4", "--", tmp_path / "kept.pdf"], check=True)
    assert differences(Pdf(letter), Pdf(tmp_path / "kept.pdf"), navigation=False) == {}


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_footer_is_upright_on_a_turned_and_cropped_page(turn, tmp_path):
    writer = drawing("0 0 1 rg 0 0 10 10 re f")
    writer.pages[0].mediabox, writer.pages[0].cropbox = (
        RectangleObject([0, 0, 900, 900]),
        RectangleObject([100, 200, 500, 800]),
    )
    writer.pages[0].rotate(turn)
    book = parts({"url": "t.pdf", "footer": {"right": "Sheet {page}"}, "header": {"html": "<b>Top</b>"}})
    pdf = bind(tmp_path, {"t.pdf": written(writer)}, parts=book)
    width, height = (600, 400) if turn % 180 else (400, 600)
    found = subprocess.check_output(["pdftotext", "-cropbox", "-tsv", pdf.path, "-"], text=True).splitlines()
    boxes = {row[-1]: [*map(float, row[6:10])] for row in map(str.split, found[1:])}
    assert (
        boxes["Top"][0] == pytest.approx(57, abs=1)
        and boxes["Top"][1] < 57
        and boxes["Top"][2] > boxes["Top"][3]
    )
    assert boxes["1"][0] + boxes["1"][2] == pytest.approx(width - 57, abs=1) and boxes["1"][1] > height - 57


def test_a_book_of_ours_can_be_numbered_again(tmp_path):
    first = bind(
        tmp_path, {"a.html": page("A", sheets("a", 2))}, parts=parts("a.html"), footer={"left": "old {page}"}
    )
    book = parts({"url": "first.pdf", "footer": {"right": "NEW {page}"}, "numbering": {"start": 7}})
    pdf = bind(tmp_path, {"first.pdf": first.path.read_bytes()}, parts=book)
    assert pdf.texts == ["A old 1 NEW 7", "a2 old 2 NEW 8"]


def test_scripts_and_actions_are_dropped_and_what_shows_is_kept(letter, tmp_path):
    writer = PdfWriter(clone_from=letter)
    script = "<</S/JavaScript/JS(app.alert('hazard'))>>"
    writer.root_object[NameObject("/OpenAction")] = syntax(script)
    writer.pages[0][NameObject("/AA")] = syntax(f"<</O {script}>>")
    look = StreamObject()
    look.set_data(b"1 0 0 rg 0 0 50 50 re f")
    look.update(syntax("<</Type/XObject/Subtype/Form/BBox[0 0 50 50]>>"))
    field = syntax(f"<</Subtype/Widget/FT/Tx/T(name)/V(x)/F 4/Rect[300 300 350 350]/AA<</K {script}>>>>")
    field[NameObject("/AP")] = DictionaryObject({NameObject("/N"): writer._add_object(look)})
    actions = (script, "<</S/Launch/F(hazard.exe)>>", "<</S/URI/URI(javascript:hazard)>>")
    for annotation in (
        field,
        *(syntax(f"<</Subtype/Link/Rect[0 0 9 9]/Border[0 0 0]/A {action}>>") for action in actions),
    ):
        writer.pages[0]["/Annots"].append(writer._add_object(annotation))
    corners = ArrayObject(map(FloatObject, [100, 450, 200, 450, 100, 400, 200, 400]))
    writer.add_annotation(0, Highlight(rect=(100, 400, 200, 450), quad_points=corners))
    write(tmp_path, {"l.pdf": written(writer)})
    pdf = convert(tmp_path / "l.pdf", tmp_path, tmp_path / "l.pdf")
    plain = subprocess.check_output(["qpdf", "--qdf", "--object-streams=disable", pdf.path, "-"])
    assert b"hazard" not in plain and b"/Widget" not in plain and b"/Highlight" in plain
    assert list(pdf.images())[2] == next(Pdf(tmp_path / "l.pdf").images()) != next(Pdf(letter).images())


def test_a_hidden_layer_stays_hidden(tmp_path):
    writer = drawing("/OC /L BDC 0 0 300 300 re f EMC")
    layer = writer._add_object(syntax("<</Type/OCG/Name(Answers)>>"))
    writer.pages[0]["/Resources"][NameObject("/Properties")] = DictionaryObject({NameObject("/L"): layer})
    properties = writer.root_object[NameObject("/OCProperties")] = syntax("<</OCGs[]/D<</OFF[]>>>>")
    for layers in (properties["/OCGs"], properties["/D"]["/OFF"]):
        layers.append(layer)
    pdf = bind(tmp_path, {"l.pdf": written(writer)}, parts=parts("l.pdf"))
    assert next(pdf.images()).getcolors()[0][1] == (255, 255, 255)


def test_it_can_be_in_an_archival_or_accessible_book(letter, tmp_path, verapdf):
    body = "<p><a href='https://example.com/'>Out</a><table><tr><th>a<tr><td>1</table>"
    body += "<p style='opacity:.5'>Faint"
    source = write(tmp_path, {"t.html": page("Tagged", body)}) / "t.html"
    tagged = convert(source, tmp_path, pdf__variant="PDF/UA-1").path
    files = {"a.html": page("A"), "l.pdf": letter.read_bytes(), "t.pdf": tagged.read_bytes()}
    files["c.pdf"] = alone(source, "chromium").path.read_bytes()
    books = {
        "PDF/A-2b": parts("a.html", "l.pdf", "c.pdf", "t.pdf"),
        "PDF/UA-1": parts("a.html", "t.pdf", "a.html"),
    }
    made = {
        name: bind(tmp_path, files, parts=book, toc={}, pdf={"variant": name}).path
        for name, book in books.items()
    }
    assert verapdf(*made.values()) == {path: (variant, []) for variant, path in made.items()}
    assert '"Faint"' in subprocess.check_output(["pdfinfo", "-struct-text", made["PDF/UA-1"]], text=True)


def encrypted(letter):
    writer = PdfWriter(clone_from=letter)
    writer.encrypt("", "owner", algorithm="AES-256")
    return written(writer)


def garbled(letter):
    content = letter.read_bytes()
    at = content.index(PdfReader(letter).pages[1]["/Contents"]._data) + 10
    return content[:at] + bytes(20) + content[at + 20 :]


def undrawn_field(_):
    writer = drawing("")
    writer.pages[0][NameObject("/Annots")] = syntax("[<</Subtype/Widget/FT/Tx/V(Filled)/Rect[0 0 99 20]>>]")
    return written(writer)


HELVETICA = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"


@pytest.mark.parametrize(
    ("make", "variant", "expected"),
    [
        (encrypted, None, "it is an encrypted PDF"),
        (lambda letter: letter.read_bytes()[:3000], None, "it is a damaged PDF"),
        (garbled, None, "damaged PDF: something that page 2 draws cannot be inflated"),
        (lambda _: b"<h1>Not found</h1>", None, "it is a damaged PDF"),
        (undrawn_field, None, "a form field on page 1 has a value that is not drawn"),
        (
            lambda _: written(drawing("BT /F 9 Tf (a) Tj ET", HELVETICA)),
            "PDF/A-2b",
            "Helvetica, which is not embedded",
        ),
        (lambda _: written(drawing("0 1 1 0 k 0 0 9 9 re f")), "PDF/A-3b", "its page 1 has CMYK colours"),
        (lambda letter: letter.read_bytes(), "PDF/UA-1", "this PDF is not PDF/UA itself"),
    ],
)
def test_one_that_cannot_be_used_fails_with_the_cause(make, variant, expected, letter, tmp_path):
    files = {"a.html": page("A"), "bad.pdf": make(letter)}
    error = error_of(tmp_path, files, parts=parts("a.html", "bad.pdf"), pdf={"variant": variant})
    assert (
        error.startswith(f"{'NotConformant' if variant else 'SourceNotHtml'}: bad.pdf: ")
        and expected in error
    )
