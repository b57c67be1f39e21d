"""Plans `header.html` and `footer.html`. Each is a document of its own, so that no styles are shared."""

from datetime import date
from hashlib import sha256
from math import ceil
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.contract.engine_name import EngineChoice
from pagebinder.contract.errors import Problem, Reason, naming
from pagebinder.contract.margin_texts import PLACEHOLDER
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.layout import Page
from pagebinder.contract.spec.source import Source
from pagebinder.css import PageRule
from pagebinder.exchange.book import Band
from pagebinder.exchange.markup import forced, start_tag
from pagebinder.exchange.placeholders import CHAPTER, THIS_PAGE, fill, page_reference
from pagebinder.exchange.plan import MarginSource
from pagebinder.plan.planner import page_options
from pagebinder.plan.prepare.margin_text import LOOK, lines_of
from pagebinder.plan.prepare.styles import read_styles
from pagebinder.plan.prepare.surroundings import ALONE
from pagebinder.plan.probe import Probe
from pagebinder.source import markup
from pagebinder.source.gather import Gatherer, Wanted
from pagebinder.source.original import Original
from pagebinder.source.static import remove_scripts
from pagebinder.workers.errands import measure_height
from pagebinder.workers.pool import Workers

_FIELDS = {"top": "header.html", "bottom": "footer.html"}
_DEFAULT_STYLE = f"<style>html{{{LOOK}}}img,svg{{vertical-align:middle}}</style>"
# In CSS pixels: from the text of the page, and from the edge of the paper, where no printer reaches.
_GAP, _EDGE = 11, 15
# Text in these is written unescaped.
_RAW_TEXT = ("style", "script", "xmp", "iframe", "noembed", "noframes", "noscript", "plaintext")


class Placed(NamedTuple):
    """The bands of one document."""

    # As `Member.bands`.
    bands: dict[int, bool]
    # As `Surroundings.rooms`.
    rooms: dict[str, float]


class Bands:
    """Plans each header and footer once, however many documents have it."""

    def __init__(
        self,
        gatherer: Gatherer,
        workers: Workers,
        base_url: str,
        title: str,
        today: date,
        engine: EngineChoice,
    ) -> None:
        self.planned: list[Band] = []
        self.warnings: list[Problem] = []
        self._gatherer = gatherer
        self._workers = workers
        self._base_url = base_url
        self._today = today
        self._engine = engine
        self._known: dict[tuple[str, str, str], tuple[int, float]] = {}
        self._values = {"{title}": title, "{date}": today.isoformat()}
        self._values |= {f"{{{name}}}": page_reference(THIS_PAGE, name) for name in ("page", "pages")}
        self._values["{chapter}"] = page_reference(THIS_PAGE, CHAPTER)

    def place(self, spec: ConversionSpec) -> Placed:
        placed = Placed({}, {})
        for edge, line in lines_of(spec).items():
            if line.html:
                key = (edge, line.html, spec.page.model_dump_json())
                if key not in self._known:
                    with naming(_FIELDS[edge]):
                        self._known[key] = len(self.planned), self._plan(edge, line.html, spec.page)
                number, placed.rooms[edge] = self._known[key]
                placed.bands[number] = not line.skip_first_page
        return placed

    def _plan(self, edge: str, html: str, page: Page) -> float:
        """Adds a band to those that are planned, and returns the margin that it needs."""
        gatherer, field = self._gatherer, _FIELDS[edge]
        tree = markup.parse(
            f"<!doctype html>{_DEFAULT_STYLE}{html}", gatherer.loader.settings.limits.nesting, field
        )
        remove_scripts(tree)
        spec = ConversionSpec(source=Source(html=""), engine=self._engine, page=page)
        original = Original(field, self._base_url, markup.serialise(tree))
        index = f"index-{sha256(f'{edge}{html}'.encode(errors='replace')).hexdigest()[:16]}.json"
        bundle = gatherer.bundle(Wanted(original, spec, gatherer.loader, index))
        probe = Probe(self._workers, page_options(bundle, spec), gatherer.folder)
        styles = read_styles(bundle, spec, self._today, probe, ALONE)
        self.warnings += [
            Problem(w.reason, f"{field}: {w.message}") for w in bundle.warnings + styles.warnings
        ]

        sheets = [
            css.join(css.filtered(s, lambda rule: not isinstance(rule, PageRule))) for s in styles.sheets
        ]
        root, body = markup.root_tags(bundle.tree)
        content = self._with_placeholders(bundle.tree)
        options = page_options(bundle, spec, bundle.base_url)
        sample = f"<!doctype html>{root}<head>{css.style_elements([sheet] for sheet in sheets)}</head>{body}"
        width = styles.geometry.area[0]
        height = self._workers.submit(
            measure_height, sample, fill(content, {}, "000"), width, options, gatherer.folder
        ).result()
        if page.margin and height + _GAP > styles.geometry.margins[0 if edge == "top" else 2]:
            millimetres = ceil((height + _GAP + _EDGE) * 25.4 / 96)
            message = (
                f"{field} is higher than its margin: give page.margin {millimetres}mm there, or drop that"
            )
            self.warnings.append(Problem(Reason.CONTENT_CLIPPED, message))

        near = "bottom" if edge == "top" else "top"
        style = f"display:flow-root;position:absolute;left:0;width:100%;{near}:100%;padding-{near}:{_GAP}px"
        element = f"{start_tag('pb-band', {'style': forced(style)})}{content}</pb-band>"
        self.planned.append(
            Band(options, MarginSource("<!doctype html>", root, body, sheets, {}, [element], ""))
        )
        return height + _GAP + _EDGE

    def _with_placeholders(self, tree: LexborHTMLParser) -> str:
        """Writes the body's content. Only text gets values, so that they stay text."""
        assert tree.body
        for node in [node for node in tree.body.traverse(include_text=True) if node.is_text_node]:
            text = node.text_content or ""
            if "{" in text and node.parent and node.parent.tag not in _RAW_TEXT:
                node.replace_with(PLACEHOLDER.sub(lambda found: self._values.get(found[0], found[0]), text))
        return tree.body.inner_html or ""
