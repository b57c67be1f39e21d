"""Works out what the spec comes to for one part."""

from collections.abc import Iterator

from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.layout import Contents, MarginText
from pagebinder.contract.spec.parts import NumberStyle, Part
from pagebinder.exchange.book import UNNUMBERED
from pagebinder.plan.prepare.margin_text import lines_of

_COUNTER_STYLES: dict[NumberStyle, str] = {
    "Decimal": "decimal",
    "LowerRoman": "lower-roman",
    "UpperRoman": "upper-roman",
    "LowerAlpha": "lower-alpha",
    "UpperAlpha": "upper-alpha",
    "None": UNNUMBERED,
}


def is_unnumbered(part: Part) -> bool:
    return bool(part.numbering and part.numbering.style == "None")


def counter_styles(parts: list[Part]) -> Iterator[str]:
    """Yields the style of each part's page numbers. Until a part sets one, that is up to the documents."""
    running = ""
    for part in parts:
        own = _COUNTER_STYLES[part.numbering.style] if part.numbering and part.numbering.style else running
        running = running if own == UNNUMBERED else own
        yield own


def spec_for(
    spec: ConversionSpec, part: Part, title: str, *, opens_part: bool, opens_book: bool, is_pdf: bool
) -> ConversionSpec:
    """Gives the spec for one of a part's documents. `title` is the book's."""
    lines = {}
    for field, default in (("header", spec.header), ("footer", spec.footer)):
        own: MarginText | None = getattr(part, field)
        line = own or (None if is_pdf else default) or MarginText()
        skips = line.skip_first_page and (opens_part if own else opens_book)
        lines[field] = line.model_copy(update={"skip_first_page": skips})
    has_footer = bool(part.footer.texts) if part.footer else not is_pdf
    merged = spec.model_copy(update={**lines, "page_numbers": spec.page_numbers and has_footer})
    if is_unnumbered(part):
        lines = dict(zip(("header", "footer"), map(_without_numbers, lines_of(merged).values()), strict=True))
        merged = merged.model_copy(update={**lines, "page_numbers": False})
    metadata = spec.pdf.metadata.model_copy(update={"title": title or None})
    is_sources = opens_part and not part.url and not part.toc
    own_fields = {} if is_sources else {"expect_selector": None, "base_url": None}
    return merged.model_copy(
        update={
            "source": spec.source.model_copy(update=own_fields),
            "engine": part.engine or spec.engine,
            "css": spec.css if part.css is None else part.css,
            "page": spec.page.model_copy(update=part.page.model_dump(exclude_none=True) if part.page else {}),
            "toc": spec.toc or (Contents() if any(one.toc for one in spec.parts) else None),
            "pdf": spec.pdf.model_copy(
                update={
                    "attachments": [],
                    "factur_x": None,
                    "variant": spec.pdf.standard,
                    "metadata": metadata,
                }
            ),
        }
    )


def _without_numbers(line: MarginText) -> MarginText:
    texts = {name: getattr(line, name) or "" for name in ("left", "center", "right", "html")}
    return line.model_copy(
        update={n: None for n, text in texts.items() if "{page}" in text or "{pages}" in text}
    )
