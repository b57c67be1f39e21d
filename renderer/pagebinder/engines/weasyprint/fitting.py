"""Fits a window that WeasyPrint has laid out, by changing its elements for the next layout."""

from typing import Any
from xml.etree.ElementTree import SubElement

from pagebinder.engines.fitting.fitter import Fitter
from pagebinder.engines.fitting.growing import FREE_HEIGHT
from pagebinder.engines.fitting.measures import Change, Measures
from pagebinder.engines.weasyprint.bars import add_bars
from pagebinder.engines.weasyprint.measuring import Elements, PageMeasurer
from pagebinder.exchange.layout import Fit, Page
from pagebinder.exchange.markup import forced

_UNFOLDED = f"{FREE_HEIGHT};max-width:100%;white-space:pre-wrap;overflow-wrap:anywhere;overflow:visible"


class WindowFitter:
    def __init__(self, fit: Fit) -> None:
        self._fitter = Fitter(fit)
        self._elements = Elements()
        self.zooms = self._elements.zooms

    def mend(self, page_boxes: list[Any]) -> bool:
        """Changes the elements that do not fit. False if there is no need to lay them out again."""
        # A window that stops short of the document's end finishes with a throwaway page.
        ends_document = all(box.element_tag != "pb-filler" for box in page_boxes[-1].descendants())
        last = page_boxes[-1] if ends_document else None
        pages = [(box, PageMeasurer(box, self._elements, is_last=box is last)) for box in page_boxes]
        measures = Measures([root for _, page in pages if (root := page.measure())], [], [], [])
        add_bars(measures, pages, self._elements)
        changes = self._fitter.changes(measures)
        for change in changes:
            self._make(change)
        return bool(changes)

    def add_losses(self, page_boxes: list[Any], pages: list[Page]) -> None:
        """Notes each loss on the first page of its element."""
        losses = {self._elements.listed[number]: loss for number, loss in self._fitter.losses}
        for page_box, page in zip(page_boxes, pages, strict=True):
            for box in page_box.descendants(placeholders=True) if losses else ():
                if box.element in losses:
                    page.losses.append(losses.pop(box.element))

    def _make(self, change: Change) -> None:
        element, style = self._elements.listed[change.id], change.style
        if change.page_style:
            SubElement(element, "style").text = f"@page{{{change.page_style}}}"
        if change.unfold:
            style += forced(_UNFOLDED if element.tag == "textarea" else f"{_UNFOLDED};width:auto")
        if change.zoom != 1:
            self.zooms[element] = self.zooms.get(element, 1) * change.zoom
            # WeasyPrint shares one computed style among elements that have equal declarations.
            style += f"--pb-scaled:{change.id};"
        element.set("style", f"{element.get('style', '')};{style}")
