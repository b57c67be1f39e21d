import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.source.markdown import to_html
from tests.books.books import outline, targets, write
from tests.source.helpers import png
from tests.support.pdf import convert
from tests.support.server import Reply, Server

TEXT = """---
title: "Café <1.10>"
author: [Sales, Support]
lang: fr
---
Intro with a note[^n], ~~old~~ text, www.example.com and [a link](#the-end-1).

## The end

| Left | Right |
|:-----|------:|
| a    |    12 |

- [x] done
- [ ] open

```python
def f(): return "<b>"
```

![Red](p.png)

<h2 style="break-before: page">Raw</h2>

## The end

[^n]: The note.
"""


def test_it_has_what_github_adds_however_it_was_saved(tmp_path):
    saved = {"a.md": TEXT, "b.markdown": TEXT.replace("\n", "\r\n").encode("utf-16"), "p.png": png()}
    pdf, other = (convert(write(tmp_path, saved) / name, tmp_path) for name in ("a.md", "b.markdown"))
    assert pdf.lines == other.lines
    assert pdf.texts == [
        "Café <1.10> Intro with a note[1], old text, www.example.com and a link. The end Left Right a 12 "
        '☑ done ☐ open def f(): return "<b>"',
        "Raw The end 1. The note.",
    ]
    assert targets(pdf) == {0: [1, "http://www.example.com", 1]}
    assert outline(pdf)[:2] == [(0, "Café <1.10>", 0), (1, "The end", 0)]
    assert len({colour for family, _, colour in pdf.fonts[0] if "Mono" in family}) >= 3
    about = pdf.reader.metadata
    assert (about.title, about.author, pdf.reader.root_object["/Lang"]) == (
        "Café <1.10>",
        "Sales, Support",
        "fr",
    )
    assert pdf.status["engine"] == "WeasyPrint" and pdf.pictures[0] and not pdf.warnings


def test_a_server_tells_it_by_type_or_by_name(tmp_path):
    kinds = {"/a": "text/markdown", "/b.md": "text/plain", "/c.md": "text/html"}
    with Server(
        {path: Reply("# <i>Hi</i>", headers={"Content-Type": kind}) for path, kind in kinds.items()}
    ) as server:
        first, *others = map(server.url, kinds)
        assert convert(first, tmp_path, *others, "--allow-network", "127.0.0.1").texts == ["Hi", "Hi", "# Hi"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: No\n---\n# Own", "<title>No</title>"),
        ("---\ntitle: No\n---\n# Own", '<body><h1 id="own">Own</h1>'),
        ("---\nA rule above\n---\n", '<hr />\n<h2 id="a-rule-above">'),
        ("```nonesuch\n<b>\n```", "&lt;b&gt;"),
        ("# Příliš `žluté`!", 'id="příliš-žluté"'),
        ("---\nlang: '\"><script>'\n---\nText", 'lang="&quot;&gt;&lt;script&gt;"'),
    ],
)
def test_html(text, expected):
    assert expected in to_html(text, "a.md")


def test_front_matter_that_is_not_yaml_is_named():
    with pytest.raises(ConversionError, match=r"line 3 of a\.md is front matter that is not YAML"):
        to_html("---\nauthor: x\ntitle: One: two\n---\n", "a.md")
