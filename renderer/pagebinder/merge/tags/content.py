"""Marks a page's content anew: what the structure reads keeps its mark, and all the rest is an artifact."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pagebinder.exchange.tags import MarkedContent
from pagebinder.pdf.engine_pdf import replace_content

# Both engines end each operator with a line break.
_OPERATOR = re.compile(
    rb"^(?:/(?P<tag>\w+)\s*(?:<<(?:/MCID (?P<id>\d+))?[^\n]*>>)?\s*B[DM]C|EMC|(?P<drawn>/\S+) Do) ?$",
    re.MULTILINE,
)
_PAINTS = re.compile(rb"(?:^|\s)(?:[fFBbSs]\*?|sh|Do|T[jJ])\s")
_SHOWS_TEXT = re.compile(rb"\sT[jJ]\s")


@dataclass
class _Run:
    mark: MarkedContent | None = None
    opening: bytes = b""
    parts: list[bytes] = field(default_factory=list)
    draws_form: bool = False
    # It only draws a form that has marks of its own.
    is_bare: bool = False


class Marker:
    """Changes the window's streams in place, before they are copied."""

    def __init__(self, wanted: Mapping[MarkedContent, bool]) -> None:
        """Takes the marks to keep: those that show text, and those that are `wanted` as pictures."""
        self._wanted = wanted
        self.kept: set[MarkedContent] = set()
        # By object number: those that have marks left.
        self.forms: dict[int, Any] = {}
        self._seen: set[int] = set()

    def mark_page(self, number: int, page: Any) -> None:
        self._rewrite(page["/Contents"], page["/Resources"], number, 0)

    def _rewrite(self, stream: Any, resources: Any, page: int, form: int) -> None:
        runs = self._runs(stream.get_data() + b"\n", resources, page, form)
        contents = [b"".join(run.parts) for run in runs]
        is_kept = [self._keeps(run, content) for run, content in zip(runs, contents, strict=True)]
        has_marks = not form or any(is_kept)
        written, decoration = [], b""
        for run, content, keeps in zip(runs, contents, is_kept, strict=True):
            if not keeps:
                decoration += content
                continue
            written += [_artifact(decoration), b"%b%bEMC\n" % (run.opening, content) if run.mark else content]
            decoration = b""
            if run.mark:
                self.kept.add(run.mark)
        replace_content(stream, b"".join([*written, _artifact(decoration) if has_marks else decoration]))
        for key in ("/Filter", "/StructParents"):
            stream.pop(key, None)
        if form and has_marks:
            self.forms[form] = stream

    def _keeps(self, run: _Run, content: bytes) -> bool:
        if run.mark is None or run.mark not in self._wanted:
            return run.is_bare
        return self._wanted[run.mark] or run.draws_form or bool(_SHOWS_TEXT.search(content))

    def _runs(self, data: bytes, resources: Any, page: int, form: int) -> list[_Run]:
        runs, position = [_Run()], 0
        # For each open sequence: "mark", "artifact", or "other" for one that stays as it is.
        nesting: list[str] = []
        for found in _OPERATOR.finditer(data):
            runs[-1].parts.append(data[position : found.start()])
            position = found.end()
            if found["drawn"]:
                drawn = resources["/XObject"].raw_get(found["drawn"].decode())
                is_form = self._visit(drawn, page)
                if drawn.idnum in self.forms:
                    runs += [_Run(parts=[found[0], b"\n"], is_bare=True), _Run()]
                else:
                    runs[-1].parts.append(found[0])
                    runs[-1].draws_form |= is_form
            elif found["id"]:
                nesting.append("mark")
                runs.append(_Run(MarkedContent(page, form, int(found["id"])), found[0]))
            elif found["tag"] == b"Artifact":
                nesting.append("artifact")
            elif found["tag"]:
                nesting.append("other")
                runs[-1].parts.append(found[0])
            elif (closed := nesting.pop()) == "mark":
                runs.append(_Run())
            elif closed == "other":
                runs[-1].parts.append(found[0])
        runs[-1].parts.append(data[position:])
        return runs

    def _visit(self, drawn: Any, page: int) -> bool:
        """Marks the content of a form. False if it is an image instead."""
        stream = drawn.get_object()
        if stream["/Subtype"] != "/Form":
            return False
        if drawn.idnum not in self._seen:
            self._seen.add(drawn.idnum)
            self._rewrite(stream, stream["/Resources"], page, drawn.idnum)
        return True


def _artifact(content: bytes) -> bytes:
    return b"/Artifact BMC\n%bEMC\n" % content if _PAINTS.search(content) else content
