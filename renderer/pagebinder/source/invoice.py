"""Loads the XML of `pdf.facturX`, and reads from it what the PDF must say about it."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.pdf import FacturX
from pagebinder.exchange.finishing import AttachedFile
from pagebinder.network import urls
from pagebinder.source.download import LoadError
from pagebinder.source.loader import Loader
from pagebinder.source.original import unreachable

_ROOT = "{urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100}CrossIndustryInvoice"
_GUIDELINE = "{*}ExchangedDocumentContext/{*}GuidelineSpecifiedDocumentContextParameter/{*}ID"
_ISSUED = "{*}ExchangedDocument/{*}IssueDateTime/{*}DateTimeString"
# By a part of the guideline's id. Several ids start with that of EN 16931.
_PROFILES = {
    "xrechnung": "XRECHNUNG",
    ":minimum": "MINIMUM",
    ":basicwl": "BASIC WL",
    ":basic": "BASIC",
    "extended": "EXTENDED",
    "urn:cen.eu:en16931:2017": "EN 16931",
}
# These hold too little to stand for the invoice.
_ONLY_DATA = ("MINIMUM", "BASIC WL")
_STORED = "attachment-invoice"


def load_invoice(wanted: FacturX, base_url: str, loader: Loader, folder: Path) -> AttachedFile:
    url = urls.resolve(base_url, wanted.url)
    name = f"pdf.facturX: {urls.shown(url)}"
    try:
        file = loader.load(url).path
        root = ElementTree.parse(file).getroot()
    except LoadError as error:
        raise unreachable(name, error) from None
    except ElementTree.ParseError as error:
        raise ConversionError(
            Reason.NOT_CONFORMANT, f"{name} is not XML in line {error.position[0]}"
        ) from None
    if root.tag != _ROOT:
        raise ConversionError(
            Reason.NOT_CONFORMANT, f"{name} is no CrossIndustryInvoice, as Factur-X asks for"
        )
    guideline, issued = (root.findtext(path, "").strip().lower() for path in (_GUIDELINE, _ISSUED))
    if not (profile := next((profile for part, profile in _PROFILES.items() if part in guideline), None)):
        message = f"{name} names no known profile in GuidelineSpecifiedDocumentContextParameter"
        raise ConversionError(Reason.NOT_CONFORMANT, message)
    if not re.fullmatch(r"\d{8}", issued):
        raise ConversionError(Reason.NOT_CONFORMANT, f"{name} has no IssueDateTime such as 20270131")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, folder / _STORED)
    return AttachedFile(
        "xrechnung.xml" if profile == "XRECHNUNG" else "factur-x.xml",
        "Factur-X invoice",
        "Data" if profile in _ONLY_DATA else "Alternative",
        "text/xml",
        _STORED,
        profile,
        issued,
    )
