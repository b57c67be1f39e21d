"""The matcher against each engine's own, on random trees and selectors."""

import os
import time
from contextlib import closing

import cssselect2
import pytest
import tinyhtml5
from playwright.sync_api import sync_playwright
from selectolax.lexbor import LexborHTMLParser

from pagebinder.css import StyleRule, dialects, selectors
from pagebinder.css.matching import Matcher
from pagebinder.engines.chromium.browser import find_browser
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.weasyprint.traits import WEASYPRINT
from tests.css.random_selectors import Chooser
from tests.support.flows import medium

# For a longer search: PAGEBINDER_TEST_SEEDS=0:100
SEEDS = range(*map(int, os.environ.get("PAGEBINDER_TEST_SEEDS", "0:4").split(":")))
IN_BROWSER = """(selectors) => {
    const places = new Map([...document.querySelectorAll("*")].map((element, index) => [element, index]));
    return selectors.map((text) => [...document.querySelectorAll(text)].map((found) => places.get(found)));
}"""


@pytest.fixture(scope="module")
def tab():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser()) as browser,
    ):
        yield browser.new_page()


def sample(seed):
    chooser = Chooser(seed)
    return chooser.document(has_doctype=seed % 4 != 3), [chooser.selector() for _ in range(300)]


def adapted(tree, texts, engine):
    """Each selector as the engine is given it, or None if its rule is left out."""
    rules = [StyleRule([text], []) for text in texts]
    dialects.adapt(tree, [rules], medium(engine))
    return [next(iter(rule.selectors), None) for rule in rules]


def ours(tree, texts):
    places = {node.mem_id: index for index, node in enumerate(tree.css("*"))}
    before = tree.html
    with closing(Matcher(tree)) as matcher:
        assert all(matcher.is_certain(text) for text in texts if text)
        found = [text and [places[node.mem_id] for node in matcher.select(text)] for text in texts]
    assert tree.html == before
    return found


def mismatches(texts, one, other):
    return sorted((text for text, a, b in zip(texts, one, other, strict=True) if a != b), key=len)[:8]


@pytest.mark.parametrize("seed", SEEDS)
def test_it_matches_what_chromium_does(seed, tab):
    html, texts = sample(seed)
    tree = LexborHTMLParser(html)
    given = adapted(tree, texts, CHROMIUM)
    tab.set_content(html)
    expected = tab.evaluate(IN_BROWSER, texts)
    assert mismatches(texts, ours(tree, given), expected) == []
    assert mismatches(texts, tab.evaluate(IN_BROWSER, given), expected) == []
    assert sum(map(bool, expected)) > 60


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_it_matches_what_weasyprint_does(seed):
    html, texts = sample(seed)
    tree = LexborHTMLParser(html)
    given = adapted(tree, texts, WEASYPRINT)
    elements = list(cssselect2.ElementWrapper.from_html_root(tinyhtml5.parse(tree.html)).iter_subtree())

    def theirs(text):
        try:
            (compiled,) = cssselect2.compile_selector_list(text or "")
        except cssselect2.SelectorError:
            return None
        except SyntaxError:
            # It fails on a `:has()` that can never match.
            return [], selectors.parse(text).specificity
        return [
            index for index, element in enumerate(elements) if compiled.test(element)
        ], compiled.specificity

    expected = list(map(theirs, texts))
    assert mismatches(texts, ours(tree, given), [found and found[0] for found in expected]) == []
    changed = [
        theirs(new) if new != old else found for old, new, found in zip(texts, given, expected, strict=True)
    ]
    assert mismatches(texts, changed, expected) == []


@pytest.mark.parametrize(
    ("selector", "ids", "is_certain"),
    [
        ("input:invalid + p", ["after"], False),
        ("input:not(:invalid) + p", ["after"], False),
        ("p:dir(rtl)", ["after", "last"], False),
        (":is(:-moz-any(p), #last)", ["last"], True),
        *(
            (broken, [], True)
            for broken in ("p:not(:-moz-any(p))", "p:nth-child(x)", "p:has()", "> p:empty", "p ~ > p", "p:")
        ),
    ],
)
def test_what_is_uncertain_gives_all_that_may_match(selector, ids, is_certain):
    matcher = Matcher(LexborHTMLParser("<input><p id=after><p id=last dir=auto>"))
    assert ([node.id for node in matcher.select(selector)], matcher.is_certain(selector)) == (ids, is_certain)


@pytest.mark.parametrize(
    "selector",
    ["h1 ~ p", "p:has(~ h2)", "p:nth-child(odd of p)", "p:nth-last-of-type(2)", ":not(h1 ~ *) ~ p"],
)
def test_time_does_not_grow_with_the_square_of_the_siblings(selector):
    tree = LexborHTMLParser(f"<h1></h1>{'<p></p>' * 30_000}<h2></h2>")
    began = time.process_time()
    assert Matcher(tree).select(selector)
    assert time.process_time() - began < 1.5
