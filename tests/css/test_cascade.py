"""What the cascade believes, against what each engine lays out."""

import re
from dataclasses import replace

import pytest
import tinycss2
from selectolax.lexbor import LexborHTMLParser
from weasyprint.css.validation import preprocess_declarations

from pagebinder import css
from pagebinder.css import dialects, values
from pagebinder.css.cascade import Cascade
from pagebinder.css.conditions import question
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.registry import open_engine
from pagebinder.engines.weasyprint.traits import WEASYPRINT
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.layout import Options
from pagebinder.plan.probe import Probe
from pagebinder.workers.pool import Workers
from tests.support.flows import medium, styled

# Each decides whether the <p> in `<div class=up><div><p class=it id=me>` shows.
HIDE, SHOW = ".it { display: none }", ".it { display: block }"
CASES = [
    *(
        f"{condition} {{ {HIDE} }}"
        for condition in (
            *("@media print and (color)", "@media print, (min-width: 1px)", "@media (hover: hover)"),
            *("@media (min-resolution: 2dppx)", "@media not (monochrome)", "@media not (bogus)", "@media"),
            *("@media (min-width: 641px)", "@media (max-width: 640px)", "@media (min-aspect-ratio: 1/2)"),
            *("@media (prefers-reduced-motion: no-preference)", "@media (prefers-contrast: no-preference)"),
            *("@media (prefers-color-scheme: light) and (forced-colors: none)", "@media only screen, print"),
            *("@supports (bogus: 1)", "@supports not (bogus: 1)", "@supports selector(:has(a))"),
            *("@container (width > 1px)", "@layer one, two"),
        )
    ),
    *(
        f"{HIDE} .it {{ display: {value} }}"
        for value in (
            *("bogus", "-ms-flexbox", "-webkit-box", "BLOCK", "block flow", "block block", "1px", "run-in"),
            *("initial", "unset", "revert", "revert-layer", "inherit", "var(--vnone)", "var(--vnone, none)"),
        )
    ),
    f"{HIDE} .it {{ all: unset }}",
    f"{HIDE} .it {{ all: revert }}",
    f"@layer one {{ {HIDE} }} .it {{ display: revert-layer }}",
    f"@layer one {{ {HIDE} }} @layer two {{ {SHOW} .it {{ display: revert-layer !important }} }} {SHOW}",
    f"@layer one {{ {HIDE} @layer two {{ {SHOW} }} }}",
    f"@layer one, two; @layer two {{ {HIDE} }} @layer one {{ @layer three {{ {SHOW} }} }}",
    f"@layer one.two {{ {SHOW} }} @layer three {{ {HIDE} }} @layer one {{ {SHOW} }}",
    f"@layer {{ #me {{ display: block }} }} @layer {{ {HIDE} }}",
    "@layer one { .it { display: none !important } } .it { display: block !important }",
    f"{SHOW} @layer one {{ @media print {{ {HIDE} }} }}",
    f"@media (hover) {{ @layer two; }} @layer one {{ {HIDE} }} @layer two {{ {SHOW} }}",
    ".up { .it { display: none } }",
    ".up { > div & { display: none } > div > p { @media print { display: none } } }",
    f"@namespace epub url(urn:epub); [epub|type], {HIDE}",
    ".up :-webkit-any(b, p) { display: none }",
    "& .it { display: none }",
    *(
        f"{other}, {HIDE}"
        for other in (
            *(
                ":bogus",
                "::-moz-selection",
                "::selection",
                "::-webkit-scrollbar",
                "::backdrop",
                ":modal",
                "a >",
            ),
            *(
                ":is(:bogus)",
                ":has(:has(a))",
                "::before:hover",
                ":placeholder-shown",
                "::cue",
                ":hover :required",
            ),
        )
    ),
    ".up:has(> div > p) .it { display: none }",
    ":nth-child(1 of .it) { display: none } p.it { display: block }",
    ".up { --va: none; --vb: var(--va) } .it { --va: block; display: var(--vb) }",
    ".it { --va: var(--vb); --vb: var(--va); display: var(--va, none) }",
    ".up { --va: none } .it { --va: initial; display: var(--va, block) }",
    ".up { --va: none } .it { --va: inherit; display: var(--va) }",
    f"{HIDE} .it {{ --va: bogus; display: var(--va) }}",
    "@property --va { syntax: '*'; inherits: false } .up { --va: none } .it { display: var(--va) }",
    "@property --va { syntax: '*'; inherits: true; initial-value: none } .it { display: var(--va) }",
    "@media (hover) { .up { --va: none } } .it { display: var(--va) }",
    ("#me { display: none }", "style='display: block'"),
    (".up { --va: none }", "style='display: var(--va)'"),
    (".it { display: revert }", "hidden"),
]
VALUES = {
    "display": "contents;ruby;math;-webkit-box;inline flex;flow;block flow list-item;hidden",
    "position": "sticky;-webkit-sticky;fixed;running(a);center",
    "float": "inline-end;center;top;footnote;LEFT",
    "break-before": "always;page;recto;avoid-column;column;unset;inherit",
    "page-break-after": "always;page;left;avoid",
    "white-space": "break-spaces;pre-line;-moz-pre-wrap;-pre-wrap",
    "counter-reset": "a;a 1 b;a 1.5;1;a 1 1;none;a none;a, b;a calc(1 + 1);a 1px;a default;revert",
    "page": "a;auto;a b;1",
    "height": "fit-content;auto;5px;-moz-fit-content;unset",
    "content": "'a' counter(b);none;'a' / 'b';open-quote;string(a);url(a)",
    "all": "unset;none;var(--a)",
}


def options(engine):
    return Options(engine.name, "https://example.com/", "print", (680, 1010), (20,) * 4)


def anchors(html, engine, folder):
    draft = open_engine(engine.name).lay_out(html, options(engine), Assets(folder))
    draft.finish()
    return {name for page in draft.layout.pages for name in page.anchors}


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as running:
        yield running


@pytest.mark.parametrize("engine", [WEASYPRINT, CHROMIUM], ids=lambda engine: engine.name)
def test_it_hides_what_the_engine_hides(engine, workers, tmp_path):
    styles, body = [], ""
    for number, case in enumerate(CASES):
        style, attribute = (case, "") if isinstance(case, str) else case
        # Each case gets names of its own.
        markup = f"<div class=up><div><p class=it id=me {attribute}>x</p></div></div>"
        style, markup = (
            re.sub(r"\b(up|it|me|one|two|three|va|vb)\b", rf"\g<1>{number}", t) for t in (style, markup)
        )
        styles.append(style)
        body += markup
    tree = LexborHTMLParser(f"<!doctype html>{body}")
    asking = replace(medium(engine), ask=Probe(workers, options(engine), tmp_path).ask)
    sheets = list(map(css.parse_sheet, styles))
    # A browser is given the sheets as written. WeasyPrint alone knows only some of the nesting.
    written = (
        "".join(f"<style>{style}</style>" for style in styles)
        if asking.is_browser
        else css.style_elements(sheets)
    )
    shown = workers.submit(anchors, f"<!doctype html>{written}{body}", engine, tmp_path).result()
    cascade = Cascade(tree, dialects.adapt(tree, sheets, asking), asking)
    wrong = [
        case for case, p in zip(CASES, tree.css("p"), strict=True) if cascade.is_shown(p) != (p.id in shown)
    ]
    assert (wrong, cascade.doubts) == ([], [])
    assert 15 < len(shown) < len(CASES) - 15


def declarations():
    listed = {name: text.split(";") for name, text in VALUES.items()}
    return [(name, value, css.significant(css.tokens_of(value))) for name in listed for value in listed[name]]


def test_it_accepts_the_values_that_weasyprint_does():
    wrong = [
        (name, value)
        for name, value, tokens in declarations()
        if values.accepts(WEASYPRINT, name, tokens)
        != any(
            preprocess_declarations(
                "https://example.com/", tinycss2.parse_blocks_contents(f"{name}: {value}")
            )
        )
    ]
    assert wrong == []


def test_what_it_knows_without_asking_is_what_chromium_answers(workers, tmp_path):
    known = {
        f"@supports ({n}: {value})": values.accepts(CHROMIUM, n, tokens)
        for n, value, tokens in declarations()
    }
    (running,) = css.parse_sheet("@supports (position: running(a)) {}")
    known[question(running)] = medium(CHROMIUM).verdict(running)
    for size in range(636, 646):
        for test in (f"(min-width: {size}px)", f"(width <= {size}px)", f"({size + 330}px < height)"):
            (group,) = css.parse_sheet(f"@media {test} {{}}")
            known[question(group)] = medium(CHROMIUM).verdict(group)
    holding = Probe(workers, options(CHROMIUM), tmp_path).ask(known)
    assert [text for text, verdict in known.items() if verdict not in (None, text in holding)] == []


def test_the_engine_is_asked_once_and_only_about_what_matters():
    asked = []
    style = """@media (hover) { p { color: red } .absent { display: none } p:hover { display: none } }
        @media (pointer) { p { float: left } } p { display: bogus } p, :bogus { position: fixed }
        @media (prefers-reduced-motion: reduce) { p { display: none } } p { display: -ms-flexbox }"""
    asking = replace(medium(CHROMIUM), ask=lambda questions: asked.append({*questions}) or set())
    Cascade(LexborHTMLParser("<p>"), [css.parse_sheet(style)], asking)
    assert asked == [{"@media (pointer)", "@supports (display: bogus)", "@supports selector(:bogus)"}]


@pytest.mark.parametrize(
    ("style", "name", "value"),
    [
        ("p { display: initial }", "display", "inline"),
        ("p { display: inherit }", "display", "block"),
        ("p { display: block flex }", "display", "flex"),
        ("p { display: inline flow-root }", "display", "inline-block"),
        ("div { break-before: page } p { break-before: inherit }", "break-before", "page"),
        ("body { break-before: page } p { break-before: inherit }", "break-before", ""),
        ("body { white-space: pre } p { white-space: unset }", "white-space", "pre"),
        ("p { break-before: page; all: initial }", "break-before", ""),
        ("p { --b: always; page-break-before: var(--b) }", "break-before", "always"),
        ("p { --n: 2; counter-reset: a calc(var(--n) * 2) }", "counter-reset", "a calc(2 * 2)"),
        ("p { inset: auto 0 5px }", "bottom", "5px"),
    ],
)
def test_a_value(style, name, value):
    tree, cascade = styled("<div><p>", style, CHROMIUM)
    assert css.text_of(cascade.style(tree.css_first("p")).get(name, [])).replace("/**/", " ") == value
