"""The source stage: after it, nothing touches the network or runs a document's script."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Settings
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.steps import DIAGNOSTICS_FOLDER, Request
from pagebinder.css.library import Library
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.registry import TRAITS
from pagebinder.engines.traits import Traits
from pagebinder.exchange import progress
from pagebinder.exchange.assets import ASSETS_FOLDER, INDEX_FILE, Assets
from pagebinder.network import urls
from pagebinder.source import addresses, markup
from pagebinder.source.attachments import load_attachments
from pagebinder.source.bundle import Bundle
from pagebinder.source.collect import Collector
from pagebinder.source.credentials import Credentials
from pagebinder.source.engine_choice.choice import choose, losses
from pagebinder.source.engine_choice.printed import Printed
from pagebinder.source.expectations import check_page
from pagebinder.source.lasting import lasting_base
from pagebinder.source.loader import Loader
from pagebinder.source.original import Original, check_addresses, read_source, without_login
from pagebinder.source.selection import keep_only
from pagebinder.source.static import choose_sources, has_active_scripts, make_static
from pagebinder.source.svg import embed_symbols

if TYPE_CHECKING:
    from pagebinder.source.scripts.browser import ScriptBrowser


# An engine, and why it is that one.
Settled = tuple[Traits, str]


def gather(request: Request, settings: Settings, out: Path) -> Bundle:
    """Gathers a lone document."""
    with gathering(request, settings, out) as gatherer:
        return gatherer.lone(request)


@contextmanager
def gathering(request: Request, settings: Settings, out: Path) -> Iterator["Gatherer"]:
    """Opens the network. Assets go into `out`, and after a failure among scripts their diagnostics."""
    check_addresses(request)
    credentials = Credentials.of(request)
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryDirectory(prefix="pagebinder-", ignore_cleanup_errors=True))
        loader = stack.enter_context(closing(Loader(settings, credentials, Path(scratch))))
        yield Gatherer(loader, out, stack.enter_context(closing(Tools())))


@dataclass(frozen=True)
class Wanted:
    """One document, and how to gather it."""

    original: Original
    spec: ConversionSpec
    loader: Loader
    index: str = INDEX_FILE
    select: str | None = None
    # For `engine: Auto`, if other documents have settled it.
    engine: Settled | None = None


class Tools:
    """What documents share that are gathered in turn: parsed stylesheets, and a browser for their scripts."""

    def __init__(self, *, is_kept: bool = False) -> None:
        # Whether it serves more than one conversion.
        self.is_kept = is_kept
        self.library = Library()
        self._browser: ScriptBrowser | None = None

    @property
    def browser(self) -> "ScriptBrowser":
        from pagebinder.source.scripts.browser import ScriptBrowser

        self._browser = self._browser or ScriptBrowser()
        return self._browser

    def close(self) -> None:
        """Ends the browser, which frees its memory. Another starts if one is needed."""
        if self._browser:
            browser, self._browser = self._browser, None
            browser.close()


class Gatherer:
    """Gathers documents in turn, into one folder. They share what is fetched."""

    def __init__(self, loader: Loader, out: Path, tools: Tools) -> None:
        self.loader = loader
        self.folder = out / ASSETS_FOLDER
        self._diagnostics = out / DIAGNOSTICS_FOLDER
        self._tools = tools

    def into(self, out: Path) -> "Gatherer":
        """Makes one for another conversion with the same source. From now on the browser is kept."""
        self._tools.is_kept = True
        return Gatherer(self.loader, out, self._tools)

    def lone(self, request: Request) -> Bundle:
        original, tree = read_source(request, self.loader)
        # The list lets go of the tree, so that a script's result can take its place in memory.
        trees = [tree]
        del tree
        bundle = self.bundle(Wanted(original, request.spec, self.loader), trees.pop)
        if not self._tools.is_kept:
            self._tools.close()
        return bundle

    def bundle(self, wanted: Wanted, parse: Callable[[], LexborHTMLParser] | None = None) -> Bundle:
        original, spec, loader = wanted.original, wanted.spec, wanted.loader
        tree = (
            parse() if parse else markup.parse(original.text, loader.settings.limits.nesting, original.name)
        )
        is_scripted = has_active_scripts(tree)
        settled = (spec.engine == "Auto" and wanted.engine) or _settled_engine(spec, is_scripted)
        # Until it is chosen, nothing asks for the engine.
        engine, reason = settled or (CHROMIUM, "")
        assets, base_url = Assets(self.folder, wanted.index), _base_url(tree, original.url, spec)
        bundle = Bundle(tree, original.url, base_url, assets, engine, reason, [*original.warnings])
        bundle.library = self._tools.library if spec.parts or self._tools.is_kept else None
        del tree
        if engine.runs_scripts and (is_scripted or _waits(spec)):
            # The window that scripts see is the page's, which the stylesheets may set.
            stylesheets = Collector(loader, assets, original.encoding)
            stylesheets.collect(bundle.tree, bundle.base_url, spec.css, only=addresses.Kind.STYLESHEET)
            self._freeze(bundle, wanted)
            bundle.warnings += losses(Printed(bundle, spec), engine)
        else:
            self._take_as_written(bundle, wanted, is_settled=bool(settled))
        if not bundle.engine.shares_svg_definitions:
            bundle.warnings += embed_symbols(bundle.tree, bundle.base_url, assets)
        bundle.attachments = load_attachments(spec.pdf, bundle.base_url, loader, assets.folder)
        if spec.source.url or spec.source.s3:
            bundle.base_url = lasting_base(bundle)
        assets.save()
        # The next document's scripts have read nothing.
        loader.is_shut_off = False
        return bundle

    def _take_as_written(self, bundle: Bundle, wanted: Wanted, *, is_settled: bool) -> None:
        original = wanted.original
        check_page(
            bundle.tree,
            original.name,
            selector=wanted.spec.source.expect_selector,
            requested_url=original.requested_url,
            url=original.url,
        )
        collector = _collect(bundle, wanted)
        page = Printed(bundle, wanted.spec, collector.framed)
        if is_settled:
            bundle.warnings += losses(page, bundle.engine)
        else:
            bundle.engine, bundle.engine_reason, unsupported, bundle.is_engine_free = choose(page)
            bundle.warnings += unsupported
        del page
        _fit_to_engine(bundle, collector)
        if collector.found_scripted_frame:
            self._freeze(bundle, wanted)
        else:
            bundle.warnings += collector.warnings

    def _freeze(self, bundle: Bundle, wanted: Wanted) -> None:
        from pagebinder.source.scripts.run import run_scripts

        progress.tell("running scripts")
        missing = run_scripts(
            self._tools.browser, bundle, wanted.original, wanted.spec, wanted.loader, self._diagnostics
        )
        collector = _collect(bundle, wanted)
        _fit_to_engine(bundle, collector)
        bundle.warnings += collector.warnings
        # An engine reports those that the frozen document still asks for.
        accounted_for = bundle.assets.failed.keys() | collector.spare_fonts
        bundle.warnings += [problem for url, problem in missing.items() if urls.key(url) not in accounted_for]


def _collect(bundle: Bundle, wanted: Wanted) -> Collector:
    if wanted.select:
        keep_only(bundle.tree, wanted.select)
    make_static(bundle.tree, wanted.loader.files)
    collector = Collector(wanted.loader, bundle.assets, wanted.original.encoding)
    collector.collect(bundle.tree, bundle.base_url, wanted.spec.css)
    return collector


def _fit_to_engine(bundle: Bundle, collector: Collector) -> None:
    collector.finish(bundle.engine)
    if not bundle.engine.reads_srcset:
        choose_sources(bundle.tree)
    if not bundle.engine.asks_for_any_scheme:
        # Already reported as refused, and would be again as a broken image.
        for image in bundle.tree.css('img[src^="file:" i]'):
            del image.attrs["src"]
    if not bundle.engine.draws_frames:
        # Already reported as not supported, and would be again as a missing image.
        for node in bundle.tree.css("object[data], embed[src]") if collector.framed else ():
            name, _ = addresses.address_attribute(node)
            if urls.key(urls.resolve(bundle.base_url, node.attrs.sget(name))) in collector.framed:
                del node.attrs[name]


def _base_url(tree: LexborHTMLParser, url: str, spec: ConversionSpec) -> str:
    if not spec.source.base_url:
        return addresses.base_url(tree, url)
    base = without_login(spec.source.base_url)
    if tree.css_first("base[href]"):
        markup.set_base(tree, base)
    return base


def _waits(spec: ConversionSpec) -> bool:
    return bool(spec.browser and (spec.browser.wait_for_selector or spec.browser.wait_for_expression))


def _settled_engine(spec: ConversionSpec, is_scripted: bool) -> Settled | None:
    """The engine and the reason for it, unless that depends on what the document has to draw."""
    if spec.engine == "Auto":
        if is_scripted or spec.browser:
            return CHROMIUM, "the document has scripts" if is_scripted else "spec.browser is set"
        return None
    engine = TRAITS[spec.engine]
    if not engine.runs_scripts and _waits(spec):
        raise ConversionError(
            Reason.INVALID_SPEC,
            f"{engine.name} runs no scripts to wait for: set engine to Chromium, or drop browser",
        )
    return engine, "spec.engine names it"
