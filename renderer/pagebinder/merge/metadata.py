"""What the PDF says about itself, and the standard that it claims."""

from html import escape

from pagebinder.contract.spec.pdf import Variant
from pagebinder.exchange.finishing import Description, Finishing
from pagebinder.pdf.output import Output

_PRODUCER = "pagebinder"
_NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "pdfaid": "http://www.aiim.org/pdfa/ns/id/",
    "pdfuaid": "http://www.aiim.org/pdfua/ns/id/",
    "fx": "urn:factur-x:pdfa:CrossIndustryDocument:invoice:1p0#",
}
_CLAIMS = {
    "PDF/A-2b": {"pdfaid:part": "2", "pdfaid:conformance": "B"},
    "PDF/A-3b": {"pdfaid:part": "3", "pdfaid:conformance": "B"},
    "PDF/UA-1": {"pdfuaid:part": "1"},
    "PDF/A-2a+PDF/UA-1": {"pdfaid:part": "2", "pdfaid:conformance": "A", "pdfuaid:part": "1"},
    "PDF/A-3a+PDF/UA-1": {"pdfaid:part": "3", "pdfaid:conformance": "A", "pdfuaid:part": "1"},
}
# PDF/A wants these described. By prefix: the schema's name, and the type and meaning of each property.
_EXTENSIONS = {
    "pdfuaid": ("PDF/UA identification", {"part": ("Integer", "The part of ISO 14289")}),
    "fx": (
        "Factur-X PDFA Extension Schema",
        {
            "DocumentFileName": ("Text", "The name of the embedded XML"),
            "DocumentType": ("Text", "The kind of document"),
            "Version": ("Text", "The version of the XML's schema"),
            "ConformanceLevel": ("Text", "The profile of the XML"),
        },
    ),
}


def describe(output: Output, finishing: Finishing) -> dict[str, str]:
    """Gives the information dictionary. It has no dates, so that the same input gives the same bytes."""
    description, variant = finishing.description, finishing.variant
    if description.language:
        output.catalog["/Lang"] = description.language
    if description.title and "/MarkInfo" in output.catalog:
        output.catalog["/ViewerPreferences"] = {"/DisplayDocTitle": True}
    if variant:
        entries = {"/Type": b"/Metadata", "/Subtype": b"/XML"}
        output.catalog["/Metadata"] = output.stream(
            entries, _xmp(description, _claims(finishing, variant)), compress=False
        )
    info = {
        "/Title": description.title,
        "/Author": description.author,
        "/Subject": description.subject,
        "/Keywords": description.keywords,
        "/Producer": _PRODUCER,
    }
    return {key: text for key, text in info.items() if text}


def _claims(finishing: Finishing, variant: Variant) -> dict[str, str]:
    claims = {**_CLAIMS[variant]}
    for invoice in (file for file in finishing.attachments if file.profile):
        claims |= {"fx:DocumentType": "INVOICE", "fx:DocumentFileName": invoice.name}
        claims |= {"fx:Version": "1.0", "fx:ConformanceLevel": invoice.profile}
    return claims


def _xmp(description: Description, claims: dict[str, str]) -> bytes:
    properties = {
        "dc:title": _listed("Alt", description.title),
        "dc:creator": _listed("Seq", description.author),
        "dc:description": _listed("Alt", description.subject),
        "dc:language": _listed("Bag", description.language),
        "pdf:Keywords": escape(description.keywords),
        "pdf:Producer": _PRODUCER,
        **claims,
    }
    properties = {name: value for name, value in properties.items() if value}
    prefixes = dict.fromkeys(name.partition(":")[0] for name in properties)
    namespaces = "".join(f' xmlns:{prefix}="{_NAMESPACES[prefix]}"' for prefix in prefixes)
    body = "".join(f"<{name}>{value}</{name}>\n" for name, value in properties.items())
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n<x:xmpmeta xmlns:x="adobe:ns:meta/">\n'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n'
        f'<rdf:Description rdf:about=""{namespaces}>\n{body}</rdf:Description>\n'
        f"{_schemas([p for p in prefixes if p in _EXTENSIONS] if 'pdfaid' in prefixes else [])}"
        '</rdf:RDF>\n</x:xmpmeta>\n<?xpacket end="r"?>'
    ).encode()


def _schemas(prefixes: list[str]) -> str:
    """Describes the properties that PDF/A does not know by itself."""

    def item(kind: str, **fields: str) -> str:
        inner = "".join(f"<pdfa{kind}:{name}>{text}</pdfa{kind}:{name}>" for name, text in fields.items())
        return f'<rdf:li rdf:parseType="Resource">{inner}</rdf:li>'

    schemas = ""
    for prefix in prefixes:
        name, own = _EXTENSIONS[prefix]
        properties = "".join(
            item("Property", name=key, valueType=kind, category="external", description=meaning)
            for key, (kind, meaning) in own.items()
        )
        listed = f"<rdf:Seq>{properties}</rdf:Seq>"
        schemas += item(
            "Schema", schema=name, namespaceURI=_NAMESPACES[prefix], prefix=prefix, property=listed
        )
    ends = {"Extension": "extension/", "Schema": "schema#", "Property": "property#"}
    spaces = "".join(f' xmlns:pdfa{kind}="http://www.aiim.org/pdfa/ns/{end}"' for kind, end in ends.items())
    bag = f"<pdfaExtension:schemas><rdf:Bag>{schemas}</rdf:Bag></pdfaExtension:schemas>"
    return schemas and f'<rdf:Description rdf:about=""{spaces}>{bag}</rdf:Description>\n'


def _listed(kind: str, text: str) -> str:
    language = ' xml:lang="x-default"' if kind == "Alt" else ""
    return text and f"<rdf:{kind}><rdf:li{language}>{escape(text)}</rdf:li></rdf:{kind}>"
