"""The structure tree as poppler reads it."""

import subprocess
from dataclasses import dataclass, field

import pytest

from tests.merge.documents import ITEMS, ROWS, page
from tests.support.pdf import ENGINES, convert, differences


@dataclass
class Element:
    role: str
    kids: list = field(default_factory=list)

    def all(self, role):
        found = [self] * (self.role == role)
        return found + [inner for kid in self.kids if isinstance(kid, Element) for inner in kid.all(role)]

    @property
    def words(self):
        return [
            word for kid in self.kids for word in (kid.words if isinstance(kid, Element) else kid.split())
        ]


def structure(pdf):
    done = subprocess.run(["pdfinfo", "-struct-text", pdf.path], capture_output=True, text=True, check=True)
    assert not done.stderr
    branch = [Element("")]
    for line in done.stdout.splitlines():
        depth, text = (len(line) - len(line.lstrip())) // 2, line.strip()
        if text.startswith('"'):
            branch[depth].kids.append(text[1:-1])
        elif not text.startswith(("/", "Object")):
            branch[depth + 1 :] = [Element(text.split()[0].rstrip(":"))]
            branch[depth].kids.append(branch[-1])
    (document,) = branch[0].kids
    return document


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


def test_what_was_cut_is_one_element_again(engine, converted):
    (section,) = structure(converted(engine, "PDF/UA-1")).all("Sect")
    steps, terms = (kid for kid in section.kids if kid.role == "L")
    assert [item.words[:3] for item in steps.kids] == [
        [f"{n + 1}.", f"item{n}", f"detail{n}"] for n in range(ITEMS)
    ]
    assert all(item.all("L")[0].words[-1] == f"point{n}" for n, item in enumerate(steps.kids))
    assert [item.words for item in terms.kids] == [[f"term{n}", f"meaning{n}"] for n in range(30)]
    (table,) = section.all("Table")
    assert [kid.words[0] for kid in table.kids] == [
        "Ledger",
        "Name",
        *(f"row{n}" for n in range(ROWS)),
        "Total",
    ]


def test_margins_watermarks_and_repeats_are_artifacts(engine, converted):
    pdf = converted(engine, "PDF/UA-1")
    words = structure(pdf).words
    for repeated in ("Name", "Total", "Stamp"):
        assert pdf.text.count(repeated) > 1
        assert words.count(repeated) == 1
    assert not {"/", "DRAFT", "ornament"} & {*words}
    ordered = ["Contents", "Plain", "faint", "item0", "term0", "Ledger", "Total"]
    assert sorted(ordered, key=words.index) == ordered


def test_pictures_languages_and_headings_are_described(engine, converted):
    pdf = converted(engine, "PDF/UA-1")
    objects = [found for n in pdf.reader.xref_objStm if isinstance(found := pdf.reader.get_object(n), dict)]
    assert sorted(item["/Alt"] for item in objects if item.get("/S") == "/Figure") == [
        "A dot",
        "A red square",
    ]
    assert [item["/Lang"] for item in objects if "/S" in item and "/Lang" in item] == ["ja"]
    # Only PDF/UA forbids going from h1 to h3.
    assert [heading.words for heading in structure(pdf).all("H2")] == [["Steps"], ["Figures"]]
    assert [heading.words for heading in structure(converted(engine, "PDF/A-3b")).all("H3")] == [["Steps"]]


def test_tags_change_no_page(engine, converted):
    assert not differences(converted(engine, "PDF/A-3b"), converted(engine, "PDF/A-2b"))


def test_a_table_cut_by_page_breaks_is_one_table(engine, tmp_path):
    html = page(f"<table>{''.join(f'<tr><td>row{n}' for n in range(90))}</table>")
    fields = {"pdf__tagged": "true", "chunking__pages": 2, "chunking__seams": "PageBreak"}
    pdf = convert(html, tmp_path, "--engine", engine, **fields)
    assert pdf.status["cuts"]
    (table,) = structure(pdf).kids
    assert [row.words for row in table.kids] == [[f"row{n}"] for n in range(90)]
