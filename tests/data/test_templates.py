"""The sandbox, its filters, and how values stay text."""

from decimal import Decimal

import pytest
from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.settings import Limits
from pagebinder.data.templates import Filler, Sources

LIMITS = Limits()


def fill(text, kind="html", locale="en", **context):
    texts = (("t", text), ("inner", "\n{{ v.gone }}"), ("absent", None))
    limits = LIMITS.source_bytes.at(100_000), LIMITS.template_seconds.at(1)
    return Filler(Sources(texts, (("t", kind),), locale, *limits)).fill(context)["t"]


@pytest.mark.parametrize(
    ("expression", "value", "expected"),
    [
        ("v | number", "1234567.50", "1,234,567.50"),
        ("v | number(1, locale='de')", Decimal("1234.25"), "1.234,3"),
        ("v | number(locale='en-IN')", 12345678, "1,23,45,678"),
        ("v | money('EUR', locale='de')", "-1234.5", "-1.234,50\xa0€"),
        ("v | money('USD')", Decimal("1" * 30 + ".015"), "$" + ",".join(["111"] * 10) + ".015"),
        ("v | money('JPY')", 1200, "¥1,200"),
        ("v | percent", "0.125", "12.5%"),
        ("v | decimal(',') + 1", "1.234,50", "1235.50"),
        ("v | decimal('.')", "1,23,456.789", "123456.789"),
        ("v | round(2)", "2.665000", "2.67"),
        ("v | map('float') | sum", ["0.1", "0.2"], "0.3"),
        ("v | date('long', locale='cs')", "2027-01-04", "4. ledna 2027"),
        ("v | parse_date('%d/%m/%Y') | date", "03/04/2027", "Apr 3, 2027"),
        ("v | datetime('HH:mm')", "2027-01-04T23:30:00+02:00", "23:30"),
        ("v | tojson", {"a": Decimal("1.10"), "b": "</"}, '{"a":1.10,"b":"\\u003c/"}'),
        ("v.items", {"items": 3}, "3"),
        ("v", None, ""),
        ("v", Decimal("1E+3"), "1000"),
        ("v", "{{ 1 + 1 }}", "{{ 1 + 1 }}"),
    ],
)
def test_filters(expression, value, expected):
    assert fill(f"{{{{ {expression} }}}}", v=value) == expected


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("\n\n{{ v.name }}", {"a": "secret"}, "t, line 3: name is missing"),
        ("{{ nothing | money('EUR') }}", "", "t, line 1: nothing is missing"),
        ("{% include 'inner' %}", {}, "inner, line 2: gone is missing"),
        ("{% include 'absent' %}", {}, "absent is not among the source's files"),
        ("{{ {}[v] }}", "secret", "a field or an item is missing"),
        ("{% if %}", "", "t, line 1: Expected an expression"),
        ("{{ v | money('EUR') }}", "1,234", "name its decimal mark"),
        ("{{ v | number }}", "1.234", "could be read in two ways"),
        ("{{ v | decimal(',') }}", "1.5", "a value is no number"),
        ("{{ v | int }}", "secret", "a value is no number"),
        ("{{ v | money('euro') }}", 1, "no code such as EUR"),
        ("{{ v | date }}", "03/04/2027", "a date is not written as 2027-01-31"),
        ("{{ v + 1 }}", "secret", "The filter decimal makes a number of text"),
        ("{{ v.__class__.__mro__ }}", "", "the sandbox does not allow that"),
        ("{{ v.append(1) }}", [], "the sandbox does not allow that"),
        (
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
            "",
            "templateSeconds",
        ),
        ("{% for a in range(99999) %}long{% endfor %}", "", "comes to more than the limit"),
        ("{{ (v * 10**10) | length }}", "x", "more than 1 GiB"),
    ],
)
def test_errors_name_the_place_and_no_value(template, value, expected):
    with pytest.raises(ConversionError) as raised:
        fill(template, v=value)
    assert raised.value.reason == "TemplateError" and expected in raised.value.message
    assert "secret" not in raised.value.message


HOSTILE = "a\"' onload=x></style></script><b>;}{ *c* `d` | [e](f)\n# g\\"


def test_a_value_stays_text_in_each_place_of_a_page():
    page = (
        "<style>p::after { content: '{{ v }}'; color: {{ c }} }</style>"
        "<script>let a = '{{ v }}', n = {{ n }}</script>"
        '<p title="{{ v }}" lang={{ v }} style="color: {{ v }}">{{ v }}</p>'
    )
    tree = LexborHTMLParser(fill(page, v=HOSTILE, c="#17365d", n=Decimal("-1.5")))
    (p,) = tree.css("body *")
    assert p.text() == p.attrs["title"] == p.attrs["lang"] == HOSTILE and len(p.attributes) == 3
    assert ";" not in p.attrs["style"]
    style, script = (tree.css_first(tag).text() for tag in ("style", "script"))
    assert (style.count("'"), style.count("}")) == (2, 1) and style.endswith("color: #17365d }")
    assert (
        script.encode().decode("unicode_escape") == f"let a = '{HOSTILE}', n = -1.5"
        and script.count("'") == 2
    )


def test_a_value_stays_text_in_markdown_and_xml():
    text = "---\ntitle: {{ v }}\n---\n| a |\n|---|\n"
    text += "{% for _ in 'xy' %}\n| {{ v }} |\n{% endfor %}\n\n`{{ v }}` **{{ v }}**"
    tree = LexborHTMLParser(fill(text, "markdown", v=HOSTILE))
    assert [node.text() for node in tree.css("title, h1, td, code, strong")] == [HOSTILE] * 6
    assert not tree.css("b, em, a")
    assert fill("<a b='{{ v }}'/>", "xml", v="'<&") == "<a b='&#39;&lt;&amp;'/>"
