"""Tells the document that was meant from a login form, an error page or an empty shell."""

from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.network import urls
from pagebinder.source import markup

# Single sign-on often asks for the name first, and for the password on a second page.
_LOGIN_FIELDS = 'input[type="password" i], form input[autocomplete~="username" i]'


def check_page(
    tree: LexborHTMLParser, name: str, *, selector: str | None, requested_url: str | None, url: str
) -> None:
    moved = requested_url is not None and _place(requested_url) != _place(url)
    page = f"{name} led to {urls.shown(url)}, which" if moved else name
    if selector:
        if not _has(tree, selector):
            raise ConversionError(
                Reason.UNEXPECTED_PAGE,
                f"{page} has no element that matches source.expectSelector {selector!r}",
            )
    elif moved and _has(tree, _LOGIN_FIELDS):
        raise ConversionError(
            Reason.UNEXPECTED_PAGE,
            f"{page} is a login form. Check the credentials in source.headersSecretRef; "
            "if this is the right page, set source.expectSelector to something on it",
        )
    has_something = tree.css_first("body :not(script, template), frameset, style, link")
    if not has_something and not (tree.body and _own_text(tree)):
        raise ConversionError(Reason.SOURCE_EMPTY, f"{page} has nothing in its body")


def _own_text(tree: LexborHTMLParser) -> bool:
    return bool(
        tree.css_first("template[shadowrootmode]") or (tree.body and tree.body.text(deep=False).strip())
    )


def _has(tree: LexborHTMLParser, selector: str) -> bool:
    try:
        return any(scope.css_first(selector) for scope in markup.scopes(tree))
    except SelectolaxError:
        raise ConversionError(
            Reason.INVALID_SPEC, f"source.expectSelector {selector!r} is not a CSS selector"
        ) from None


def _place(url: str) -> tuple[str, str]:
    """Reduces an address to the page that it means.

    Moving to https, to www or to a trailing slash is not being sent elsewhere.
    """
    parts = urlsplit(url)
    return (parts.hostname or "").removeprefix("www."), urlsplit(urls.key(url)).path.rstrip("/")
