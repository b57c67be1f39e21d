"""Settles `spec.pdf` against the document, for the merge to carry out."""

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.spec.pdf import Pdf
from pagebinder.exchange.finishing import AttachedFile, Description, Finishing
from pagebinder.exchange.tags import language_tag
from pagebinder.plan.prepare import accessibility
from pagebinder.plan.prepare.document import Document

# PDF/A allows a string 32,767 bytes, and a character takes up to four.
_LONGEST_TEXT = 8000


def plan_finishing(document: Document, pdf: Pdf, attachments: list[AttachedFile]) -> Finishing:
    """Changes the document's tree where tagging needs it."""
    tree, given = document.tree, pdf.metadata
    keywords = [word for found in _meta(tree, "keywords") for word in found.split(",")]
    description = Description(
        title=_plain([document.title]),
        author=_plain(_meta(tree, "author") if given.author is None else [given.author]),
        subject=_plain(_meta(tree, "description")[:1] if given.subject is None else [given.subject]),
        keywords=_plain(keywords if given.keywords is None else given.keywords),
        language=given.language or _language(tree),
    )
    if pdf.is_tagged:
        accessibility.label_pictures(document)
    if pdf.variant == "PDF/UA-1":
        accessibility.check(
            document, has_title=bool(_plain([given.title or ""])), language=description.language
        )
    if pdf.is_tagged and document.medium.engine.tags_by_own_roles:
        accessibility.hint_roles(document)
    return Finishing(
        description,
        pdf.variant,
        _plain([pdf.watermark.text]) if pdf.watermark else "",
        attachments,
        pdf.encryption.secret_ref.name if pdf.encryption else None,
    )


def _meta(tree: LexborHTMLParser, name: str, attribute: str = "name") -> list[str]:
    return [node.attrs.get("content") or "" for node in tree.css(f'meta[{attribute}="{name}" i]')]


def _language(tree: LexborHTMLParser) -> str:
    root = tree.root.attributes if tree.root is not None else {}
    declared = (root.get("lang"), root.get("xml:lang"), *_meta(tree, "content-language", "http-equiv"))
    return next(filter(None, map(language_tag, declared)), "")


def _plain(texts: list[str]) -> str:
    """Joins texts into one line, without the characters that XML cannot hold."""
    lines = (
        "".join(c for c in " ".join(text.split()) if c >= " " and c not in "\ufffe\uffff") for text in texts
    )
    return ", ".join(dict.fromkeys(filter(None, lines)))[:_LONGEST_TEXT]
