"""What the PDF says about itself, and the standard that it claims."""

from html import escape

from pagebinder.contract.spec.pdf import Variant
from pagebinder.exchange.finishing import Description
from pagebinder.pdf.output import Output

_PRODUCER = "pagebinder"
_NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "pdfaid": "http://www.aiim.org/pdfa/ns/id/",
    "pdfuaid": "http://www.aiim.org/pdfua/ns/id/",
}
_CLAIMS = {
    "PDF/A-2b": {"pdfaid:part": "2", "pdfaid:conformance": "B"},
    "PDF/A-3b": {"pdfaid:part": "3", "pdfaid:conformance": "B"},
    "PDF/UA-1": {"pdfuaid:part": "1"},
}


def describe(output: Output, description: Description, variant: Variant | None) -> dict[str, str]:
    """Gives the information dictionary. It has no dates, so that the same input gives the same bytes."""
    if description.language:
        output.catalog["/Lang"] = description.language
    if description.title and "/MarkInfo" in output.catalog:
        output.catalog["/ViewerPreferences"] = {"/DisplayDocTitle": True}
    if variant:
        entries = {"/Type": b"/Metadata", "/Subtype": b"/XML"}
        output.catalog["/Metadata"] = output.stream(entries, _xmp(description, variant), compress=False)
    info = {
        "/Title": description.title,
        "/Author": description.author,
        "/Subject": description.subject,
        "/Keywords": description.keywords,
        "/Producer": _PRODUCER,
    }
    return {key: text for key, text in info.items() if text}


def _xmp(description: Description, variant: Variant) -> bytes:
    properties = {
        "dc:title": _listed("Alt", description.title),
        "dc:creator": _listed("Seq", description.author),
        "dc:description": _listed("Alt", description.subject),
        "dc:language": _listed("Bag", description.language),
        "pdf:Keywords": escape(description.keywords),
        "pdf:Producer": _PRODUCER,
        **_CLAIMS[variant],
    }
    properties = {name: value for name, value in properties.items() if value}
    prefixes = dict.fromkeys(name.partition(":")[0] for name in properties)
    namespaces = "".join(f' xmlns:{prefix}="{_NAMESPACES[prefix]}"' for prefix in prefixes)
    body = "".join(f"<{name}>{value}</{name}>\n" for name, value in properties.items())
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n<x:xmpmeta xmlns:x="adobe:ns:meta/">\n'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n'
        f'<rdf:Description rdf:about=""{namespaces}>\n{body}</rdf:Description>\n'
        '</rdf:RDF>\n</x:xmpmeta>\n<?xpacket end="r"?>'
    ).encode()


def _listed(kind: str, text: str) -> str:
    language = ' xml:lang="x-default"' if kind == "Alt" else ""
    return text and f"<rdf:{kind}><rdf:li{language}>{escape(text)}</rdf:li></rdf:{kind}>"
