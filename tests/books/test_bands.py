"""`header.html` and `footer.html`."""

import pytest

from tests.books.books import bind, error_of, page, sheets, targets
from tests.source.helpers import png

each_engine = pytest.mark.parametrize("engine", ["WeasyPrint", "Chromium"])
TITLE = "<i>A</i> & {page}"


@each_engine
def test_they_have_images_styles_and_placeholders_of_their_own(engine, tmp_path):
    body = f"<p>body</p><h1 style='break-before: page'>&lt;b&gt;Two</h1>{sheets('more', 2)}"
    files = {
        "index.html": page("One", body, "<style>p { color: #00f } img { display: none }</style>"),
        "logo.png": png(),
    }
    header = (
        "<style>p { color: #f00; margin: 0 }</style><p><img src=logo.png height=20> {title} {chapter}</p>"
    )
    footer = '<a href="https://example.com/">{page} of {pages}</a><script>document.write("run")</script>'
    pdf = bind(
        tmp_path,
        files,
        engine=engine,
        header={"html": header, "skipFirstPage": True},
        footer={"html": footer},
        pageNumbers=True,
        pdf={"metadata": {"title": TITLE}},
    )
    assert pdf.lines == [
        ["One", "body", "1 of 3"],
        [f"{TITLE} <b>Two", "<b>Two", "2 of 3"],
        [f"{TITLE} <b>Two", "more2", "3 of 3"],
    ]
    assert sorted(index for index, found in pdf.pictures.items() if found) == [1, 2]
    assert {colour for *_, colour in pdf.fonts[2]} >= {"#ff0000", "#0000ff"}
    assert "#ff0000" not in {colour for *_, colour in pdf.fonts[0]}
    assert targets(pdf) == {index: ["https://example.com/"] for index in range(3)} and not pdf.warnings


@each_engine
def test_a_tall_one_gets_room_unless_the_margin_is_set(engine, tmp_path):
    files = {"index.html": page("Body", "<p>text " * 200)}
    header = {"html": "<br>".join(f"line{n}" for n in range(9))}
    pdf = bind(tmp_path, files, engine=engine, header=header, chunking={"pages": 2})
    for words in pdf.words:
        own = [word.y for word in words if word.text.startswith("line")]
        assert len(own) == 9 and 8 < min(own) < max(own) + 10 < min(w.y for w in words if w.text[0] in "tB")
    pdf = bind(tmp_path, files, engine=engine, header=header, page={"margin": "15mm"})
    assert [reason for reason, _ in pdf.warnings] == ["ContentClipped"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ({"html": "<b>{pgae}</b>"}, "footer.html has the unknown placeholder {pgae}: did you mean {page}?"),
        ({"html": "{{ title }}"}, "did you mean {title}?"),
        ({"html": "{author}"}, "use one of {page}, {pages}, {title}, {chapter}, {date}"),
        ({"left": "{Pages}"}, "footer.left has the unknown placeholder {Pages}: did you mean {pages}?"),
        ({"html": "a", "left": "b"}, "html takes the place of left, center and right"),
    ],
)
def test_a_misspelt_placeholder_is_refused(line, expected, tmp_path):
    error = error_of(tmp_path, {"index.html": page("A")}, footer=line)
    assert error.startswith("InvalidSpec") and expected in error
