"""Tags WeasyPrint's PDF by the document's elements. WeasyPrint's own tags start again on every page.

It reads WeasyPrint's internals, and pyproject.toml bounds the version for that.
"""

from pathlib import Path
from typing import Any

import weasyprint.pdf
from weasyprint.formatting_structure import boxes

from pagebinder.exchange import tags
from pagebinder.exchange.tags import Annotation, MarkedContent, Tag

_SVG_TITLE = "{http://www.w3.org/2000/svg}title"
_SCOPES = {"row": "Row", "rowgroup": "Row", "col": "Column", "colgroup": "Column"}


def take_over(pages: list[Any], kept: range, path: Path) -> None:
    """Replaces WeasyPrint's tagging for the one PDF that this process writes, of the `kept` pages."""

    def add_tags(pdf: Any, _document: Any, _version: Any, page_streams: list[Any]) -> None:
        tree = _Tree([page._page_box for page in pages])
        forms = _forms_by_mark(pdf, page_streams)
        for number, stream in enumerate(page_streams):
            found = {box: tag["mcid"] for box, tag in stream._tags.items()}
            marks = {
                box: MarkedContent(number, forms.get((id(stream._tags), n), 0), n) for box, n in found.items()
            }
            tree.add_page(kept[number], number, marks)
        for item in pdf.objects:
            # It would be the raw target. The merge describes links, and expects the target to come first.
            if isinstance(item, dict) and item.get("Subtype") == "/Link":
                item.pop("Contents", None)
        tags.save(tree.root, path)

    weasyprint.pdf.add_tags = add_tags


class _Tree:
    def __init__(self, page_boxes: list[Any]) -> None:
        self._page_boxes = page_boxes
        html = page_boxes[0].children[0].element
        self.root = Tag("Document")
        self._parents = {child: parent for parent in html.iter() for child in parent}
        self._labels = {element.get("id"): element for element in html.iter()}
        # None for an element that is hidden from screen readers.
        self._tags: dict[Any, Tag | None] = {html: self.root}
        # Of headers, footers and fixed elements, throwaway pages included.
        self._repeats: dict[Any, list[int]] = {}
        for index, page_box in enumerate(page_boxes):
            self._find_repeats(page_box, index)

    def add_page(self, index: int, number: int, marks: dict[Any, MarkedContent]) -> None:
        waiting = list(reversed(self._page_boxes[index].children))
        while waiting:
            box = waiting.pop()
            box = getattr(box, "_box", box)
            if isinstance(box, boxes.MarginBox) or box.is_leader or self._is_copy(box, index):
                continue
            waiting += reversed(getattr(box, "children", ()))
            if box.element is None or (tag := self._tag(box.element, box)) is None:
                continue
            if box.link_annotation:
                self._link_around(box.element, tag).kids.append(
                    Annotation(number, box.link_annotation.number)
                )
            if box in marks:
                self._add_content(tag, box, marks[box])

    def _link_around(self, element: Any, default: Tag) -> Tag:
        """Finds the link that an element lies in, since WeasyPrint annotates each element inside a link."""
        while element is not None:
            if (tag := self._tags.get(element)) and tag.role == "Link":
                return tag
            element = self._parents.get(element)
        return default

    def _add_content(self, tag: Tag, box: Any, mark: MarkedContent) -> None:
        element, is_generated = box.element, "::" in box.element_tag
        if not isinstance(box, boxes.ReplacedBox):
            is_label = box.element_tag.endswith("::marker") and tag.role == "LI"
            tag.kids.append(Tag("Lbl", [mark]) if is_label else mark)
        elif not (
            is_generated or element.get("alt") == "" or element.get("role") in ("none", "presentation")
        ):
            tag.kids.append(Tag("Figure", [mark], alt=self._name(element)))

    def _name(self, element: Any) -> str:
        labels = (self._labels.get(name) for name in element.get("aria-labelledby", "").split())
        names = [
            " ".join("".join(label.itertext()) for label in labels if label is not None),
            *map(element.get, ("aria-label", "alt")),
            element.findtext(_SVG_TITLE),
            element.get("title"),
        ]
        return next(filter(None, names), "")

    def _tag(self, element: Any, box: Any = None) -> Tag | None:
        if element not in self._tags:
            parent = self._tag(self._parents[element]) if element in self._parents else self.root
            if parent is None or tags.is_hidden(element.attrib):
                self._tags[element] = None
                return None
            is_block = isinstance(box, boxes.BlockLevelBox | boxes.TableCellBox)
            tag = self._tags[element] = Tag(
                tags.role_of(element.tag, element.attrib) or ("Div" if is_block else ""),
                language=tags.language_tag(element.get("lang")),
                scope=_SCOPES.get(element.get("scope", "").lower(), ""),
                rows=getattr(box, "rowspan", 1),
                columns=getattr(box, "colspan", 1),
            )
            if element.get("role") == "img" and not isinstance(box, boxes.ReplacedBox):
                tag.role, tag.alt = "Figure", self._name(element)
            if len(self._repeats.get(element, ())) > 1 and box and box.style["position"] == "fixed":
                # What is on every page is read before the rest, where it parts no list or table.
                self.root.kids.insert(0, tag)
            else:
                parent.kids.append(tag)
        return self._tags[element]

    def _is_copy(self, box: Any, index: int) -> bool:
        if not _repeats(box) or not (pages := self._repeats.get(box.element)):
            return False
        return index < pages[-1] if getattr(box, "is_footer", False) else index > pages[0]

    def _find_repeats(self, box: Any, index: int) -> None:
        if _repeats(box):
            self._repeats.setdefault(box.element, []).append(index)
        elif not isinstance(box, boxes.LineBox | boxes.MarginBox):
            for child in getattr(box, "children", ()):
                self._find_repeats(child, index)


def _repeats(box: Any) -> bool:
    is_table_part = getattr(box, "is_header", False) or getattr(box, "is_footer", False)
    return bool(is_table_part or box.style["position"] == "fixed")


def _forms_by_mark(pdf: Any, page_streams: list[Any]) -> dict[tuple[int, int], int]:
    """Finds the form that holds each mark.

    Translucent content is drawn in a form, which shares its page's table of marks.
    """
    pages = set(map(id, page_streams))
    forms = (item for item in pdf.objects if getattr(item, "_tags", None) and id(item) not in pages)
    return {
        (id(form._tags), operand["MCID"]): form.number
        for form in forms
        for operand in form.stream
        if isinstance(operand, dict) and "MCID" in operand
    }
