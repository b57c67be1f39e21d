"""Settles `spec.pdf` against the document, for the merge to carry out."""

from pagebinder.contract.spec.pdf import Pdf, is_accessible
from pagebinder.exchange.finishing import AttachedFile, Description, Finishing
from pagebinder.plan.prepare import accessibility
from pagebinder.plan.prepare.document import Document
from pagebinder.source.markup import language, meta

# PDF/A allows a string 32,767 bytes, and a character takes up to four.
_LONGEST_TEXT = 8000


def describe(document: Document) -> Description:
    tree = document.tree
    keywords = [word for found in meta(tree, "keywords") for word in found.split(",")]
    return Description(
        title=document.title,
        author=_plain(meta(tree, "author")),
        subject=_plain(meta(tree, "description")[:1]),
        keywords=_plain(keywords),
        language=language(tree),
    )


def prepare_tags(document: Document, pdf: Pdf, own_language: str) -> None:
    """Changes the document's tree where tagging needs it."""
    if pdf.is_tagged:
        accessibility.label_pictures(document)
    if is_accessible(pdf.variant):
        has_title = bool(_plain([pdf.metadata.title or ""]))
        accessibility.check(document, has_title=has_title, language=pdf.metadata.language or own_language)
    if pdf.is_tagged and document.medium.engine.tags_by_own_roles:
        accessibility.hint_roles(document)


def plan_finishing(own: Description, pdf: Pdf, attachments: list[AttachedFile]) -> Finishing:
    """Puts the spec's metadata over what the document says of itself."""
    given = pdf.metadata
    description = Description(
        title=_plain([given.title or own.title]),
        author=own.author if given.author is None else _plain([given.author]),
        subject=own.subject if given.subject is None else _plain([given.subject]),
        keywords=own.keywords if given.keywords is None else _plain(given.keywords),
        language=given.language or own.language,
    )
    return Finishing(
        description,
        pdf.standard,
        _plain([pdf.watermark.text]) if pdf.watermark else "",
        attachments,
        pdf.encryption.model_dump_json() if pdf.encryption else None,
    )


def _plain(texts: list[str]) -> str:
    """Joins texts into one line, without the characters that XML cannot hold."""
    lines = (
        "".join(c for c in " ".join(text.split()) if c >= " " and c not in "\ufffe\uffff") for text in texts
    )
    return ", ".join(dict.fromkeys(filter(None, lines)))[:_LONGEST_TEXT]
