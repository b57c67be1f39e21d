"""Addresses: how a document's references resolve, compare, and appear in messages."""

import posixpath
import re
import unicodedata
from urllib.parse import unquote, urljoin, urlsplit

# Documents that have no address (inline HTML, files, zips) are given one below this. It is never
# looked up. Below .localhost scripts get a secure context, as they would from a file.
LOCAL_ORIGIN = "http://document.pagebinder.localhost"

_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}


def resolve(base: str, reference: str) -> str:
    """Makes an address absolute as a browser does, to which a backslash in the path is a slash.

    What cannot be parsed stays as it is.
    """
    path, mark, query = reference.strip().partition("?")
    try:
        return urljoin(base, path.replace("\\", "/") + mark + query)
    except ValueError:
        return reference


def scheme(url: str) -> str:
    return url[:32].partition(":")[0].strip().lower()


def origin(url: str) -> str | None:
    """`scheme://host[:port]` in one spelling, or None if the URL has no valid one."""
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname, parts.port
        if not host or parts.scheme not in _DEFAULT_PORTS:
            return None
        host = host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return None
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}")


def is_http(url: str) -> bool:
    return scheme(url) in ("http", "https") and origin(url) is not None


def key(url: str) -> str:
    """Spells an address in one way, whichever way an engine spelled it."""
    url = url.partition("#")[0]
    if not is_http(url):
        return unquote(url)
    parts = urlsplit(url)
    path = unquote(parts.path, errors="surrogateescape").replace("\\", "/")
    folder_mark = "/" if path.endswith("/") and path.strip("/") else ""
    path = posixpath.normpath("/" + path.lstrip("/")) + folder_mark
    query = "?" + unquote(parts.query, errors="surrogateescape") if parts.query else ""
    return unicodedata.normalize("NFC", f"{origin(url)}{path}{query}")


def page_key(url: str) -> str:
    """Spells a page's address in one way: a folder is its index page, and a local file has no query."""
    address, mark, query = key(url).partition("?")
    address = re.sub(r"/(index\.html?)?$", "", address)
    return address if origin(url) == LOCAL_ORIGIN else address + mark + query


def shown(url: str) -> str:
    """Shortens an address for a message: no password, and no query, which may hold a signature."""
    address, _, query = url.partition("#")[0].partition("?")
    if site := origin(address):
        address = site + unquote(urlsplit(address).path)
    else:
        address = re.sub(r"//[^/]*@", "//", address)
    address = address.removeprefix(LOCAL_ORIGIN + "/")
    address = "".join(letter for letter in address[:300] if letter.isprintable())
    return address + ("?…" if query else "")


def scrubbed(text: str) -> str:
    """Shortens each address in free text, such as a script's error, as `shown` does."""
    text = re.sub(r"(?i)\b(?:https?|wss?)://[^\s'\"<>]+", lambda match: shown(match[0]), text)
    return re.sub(r"\?[\w.%-]+=[^\s'\"<>]+", "?…", text)
