"""Respells XHTML so that an HTML parser reads what its author meant."""

import html
from xml.parsers import expat

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "wbr"}
# Expat lets entities grow a document a hundredfold.
_MAX_EXPANDED_LENGTH = 2_000_000


def as_html(text: str, media_type: str) -> str:
    """Rewrites XHTML as HTML.

    To an HTML parser `<script/>` and `<title/>` never end, and swallow the rest of the document.
    """
    served_as_xml = media_type == "application/xhtml+xml"
    if not served_as_xml and "http://www.w3.org/1999/xhtml" not in text[:2000]:
        return text
    writer = _Writer(served_as_xml)
    parser = expat.ParserCreate()
    # Named entities such as &nbsp; then pass through without their DTD.
    parser.UseForeignDTD(True)
    parser.StartDoctypeDeclHandler = writer.start_doctype
    parser.EndDoctypeDeclHandler = writer.end_doctype
    if len(text) < _MAX_EXPANDED_LENGTH:
        parser.DefaultHandlerExpand = writer.token
    else:
        parser.DefaultHandler = writer.token
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError:
        # Much that claims to be XHTML is not XML, and was only ever read as HTML.
        return text
    return writer.doctype + "".join(writer.parts)


class _Writer:
    """Takes XML's tokens as they were written."""

    def __init__(self, served_as_xml: bool) -> None:
        self.parts: list[str] = []
        self.doctype = "<!DOCTYPE html>" if served_as_xml else ""
        self._served_as_xml = served_as_xml
        self._in_doctype = self._in_cdata = False
        self._raw_text_of: str | None = None

    def start_doctype(self, name: str, system_id: str | None, public_id: str | None, _subset: bool) -> None:
        self._in_doctype = True
        if not self._served_as_xml:
            ids = "".join(f' "{identifier}"' for identifier in (public_id, system_id) if identifier)
            self.doctype = f"<!DOCTYPE {name}{' PUBLIC' + ids if public_id else ''}>"

    def end_doctype(self) -> None:
        self._in_doctype = False

    def token(self, token: str) -> None:
        if token == ("]]>" if self._in_cdata else "<![CDATA["):
            self._in_cdata = not self._in_cdata
        elif self._in_cdata:
            self.parts.append(token if self._raw_text_of else html.escape(token))
        elif not self._in_doctype:
            self.parts.append(self._respelled(token))

    def _respelled(self, token: str) -> str:
        if token[0] == "&" and (self._raw_text_of == "style" or (self._raw_text_of and self._served_as_xml)):
            return html.unescape(token)
        if token[0] != "<" or token[1:2] in "!?":
            return token
        name = token.strip("</>").split(maxsplit=1)[0].lower()
        if token.endswith("/>"):
            return token if name in _VOID or self._raw_text_of else f"{token[:-2]}></{name}>"
        if name in ("script", "style"):
            self._raw_text_of = None if token[1] == "/" else name
        return token
