"""Reads the XML that stores answer with."""

import re
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pagebinder.network.urls import scrubbed

MAX_CODE, MAX_EXPLANATION = 60, 400
# Signatures and tokens, which some stores quote.
_SECRET_LIKE = re.compile(r"[A-Za-z0-9+/=%_-]{60,}")


class Fault(NamedTuple):
    """S3's code for an error, and its explanation. Either may be empty."""

    code: str
    explanation: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


def parse(answer: bytes) -> Element:
    """Parses an answer, leaving out the XML namespaces. What is not XML gives an empty element."""
    try:
        # A store that takes long over a request sends blanks first.
        root = ElementTree.fromstring(answer.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError):
        return Element("")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def read_fault(answer: bytes) -> Fault:
    return fault_of(parse(answer))


def fault_of(error: Element) -> Fault:
    """Reads an error's code and message, and nothing else: the rest of it repeats the signature."""
    code = error.findtext(".//Code", "")
    words = _SECRET_LIKE.sub("…", scrubbed(error.findtext(".//Message", ""))).split()
    explanation = "".join(filter(str.isprintable, " ".join(words)))
    return Fault(code[:MAX_CODE] if code.isalnum() else "", explanation[:MAX_EXPLANATION])
