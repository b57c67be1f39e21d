"""The source stage: after it, nothing touches the network or runs a document's script."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Settings
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.steps import DIAGNOSTICS_FOLDER, Request
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.registry import TRAITS
from pagebinder.engines.traits import Traits
from pagebinder.exchange import progress
from pagebinder.exchange.assets import ASSETS_FOLDER, Assets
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
from pagebinder.source.original import Original, check_addresses, read_original, read_url, without_login
from pagebinder.source.static import choose_sources, has_active_scripts, make_static
from pagebinder.source.svg import embed_symbols


def gather(request: Request, settings: Settings, out: Path) -> Bundle:
    """Stores the assets in `out`, and after a failure among scripts their diagnostics."""
    check_addresses(request)
    credentials = Credentials.of(request)
    with (
        TemporaryDirectory(prefix="pagebinder-", ignore_cleanup_errors=True) as scratch,
        closing(Loader(settings, credentials, Path(scratch))) as loader,
    ):
        return _gather(request, loader, out)


def _gather(request: Request, loader: Loader, out: Path) -> Bundle:
    spec = request.spec
    original, tree = _read(request, loader)
    is_scripted = has_active_scripts(tree)
    settled = _settled_engine(spec, is_scripted)
    # Until it is chosen, nothing asks for the engine.
    engine, reason = settled or (CHROMIUM, "")
    assets = Assets(out / ASSETS_FOLDER)
    bundle = Bundle(
        tree, original.url, _base_url(tree, original.url, spec), assets, engine, reason, original.warnings
    )
    del tree
    if engine.runs_scripts and (is_scripted or _waits(spec)):
        # The window that scripts see is the page's, which the stylesheets may set.
        stylesheets = Collector(loader, assets, original.encoding)
        stylesheets.collect(bundle.tree, bundle.base_url, spec.css, only=addresses.Kind.STYLESHEET)
        _freeze(bundle, original, spec, loader, out)
        bundle.warnings += losses(Printed(bundle, spec), engine)
    else:
        check_page(
            bundle.tree,
            original.name,
            selector=spec.source.expect_selector,
            requested_url=original.requested_url,
            url=original.url,
        )
        collector = _collect(bundle, original, spec, loader)
        page = Printed(bundle, spec, collector.framed)
        if settled:
            bundle.warnings += losses(page, engine)
        else:
            bundle.engine, bundle.engine_reason, unsupported = choose(page)
            bundle.warnings += unsupported
        del page
        _fit_to_engine(bundle, collector)
        if collector.found_scripted_frame:
            _freeze(bundle, original, spec, loader, out)
        else:
            bundle.warnings += collector.warnings
    if not bundle.engine.shares_svg_definitions:
        bundle.warnings += embed_symbols(bundle.tree, bundle.base_url, assets)
    bundle.attachments = load_attachments(spec.pdf.attachments, bundle.base_url, loader, assets.folder)
    if spec.source.url or spec.source.s3:
        bundle.base_url = lasting_base(bundle)
    assets.save()
    return bundle


def _collect(bundle: Bundle, original: Original, spec: ConversionSpec, loader: Loader) -> Collector:
    make_static(bundle.tree, loader.files)
    collector = Collector(loader, bundle.assets, original.encoding)
    collector.collect(bundle.tree, bundle.base_url, spec.css)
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


def _freeze(bundle: Bundle, original: Original, spec: ConversionSpec, loader: Loader, out: Path) -> None:
    from pagebinder.source.scripts.run import run_scripts

    progress.tell("running scripts")
    missing = run_scripts(bundle, original, spec, loader, out / DIAGNOSTICS_FOLDER)
    collector = _collect(bundle, original, spec, loader)
    _fit_to_engine(bundle, collector)
    bundle.warnings += collector.warnings
    # An engine reports those that the frozen document still asks for.
    accounted_for = bundle.assets.failed.keys() | collector.spare_fonts
    bundle.warnings += [problem for url, problem in missing.items() if urls.key(url) not in accounted_for]


def _read(request: Request, loader: Loader) -> tuple[Original, LexborHTMLParser]:
    """Reads and parses the document. A served page that refreshes at once to another is a redirect."""
    limits = loader.settings.limits
    original = read_original(request, loader)
    requested_url, name = original.requested_url, original.name
    has_left_origin = False
    for _ in range(limits.redirects.value + 1):
        tree = markup.parse(original.text, limits.nesting, name)
        target = original.requested_url and _refresh_target(tree, original.url)
        if not target:
            return original, tree
        has_left_origin = has_left_origin or urls.origin(original.url) != loader.credentials.origin
        original = read_url(request, target, loader, anonymous=has_left_origin)
        original.requested_url, original.name = original.requested_url and requested_url, name
    raise ConversionError(Reason.SOURCE_UNREACHABLE, f"{name} redirects more often than {limits.redirects}")


def _refresh_target(tree: LexborHTMLParser, url: str) -> str | None:
    meta = tree.css_first('meta[http-equiv="refresh" i]:not(noscript *)')
    delay, _, target = (meta.attrs.sget("content") if meta else "").partition(";")
    if target.strip().lower().startswith("url"):
        target = target.partition("=")[2]
    target = urls.resolve(addresses.base_url(tree, url), target.strip(" '\""))
    return target if delay.strip() in ("0", "1") and urls.key(target) != urls.key(url) else None


def _base_url(tree: LexborHTMLParser, url: str, spec: ConversionSpec) -> str:
    if not spec.source.base_url:
        return addresses.base_url(tree, url)
    base = without_login(spec.source.base_url)
    if tree.css_first("base[href]"):
        markup.set_base(tree, base)
    return base


def _waits(spec: ConversionSpec) -> bool:
    return bool(spec.browser and (spec.browser.wait_for_selector or spec.browser.wait_for_expression))


def _settled_engine(spec: ConversionSpec, is_scripted: bool) -> tuple[Traits, str] | None:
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
