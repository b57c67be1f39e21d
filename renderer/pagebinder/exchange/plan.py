"""What planning leaves of one document for the later stages."""

from msgspec import Struct

from pagebinder.contract.errors import Problem
from pagebinder.exchange.findings import Order
from pagebinder.exchange.flow import Flow
from pagebinder.exchange.layout import Options
from pagebinder.exchange.task import Task, WindowSize
from pagebinder.exchange.window import overrun_end


class MarginSource(Struct):
    """What is needed to draw the page margins apart from the pages."""

    doctype: str
    root_tag: str
    body_tag: str
    sheets: list[str]
    # By `RUNNING` attribute: the element's name in `running()`, and its HTML.
    running: dict[str, tuple[str, str]]
    # The HTML of the fixed elements that print a page number, and of the drawings that elements may use.
    fixed: list[str]
    definitions: str


class BackdropSource(Struct):
    """What is needed to draw the backgrounds of `html` and `body` apart from the pages."""

    doctype: str
    head: str
    # The two elements' attributes.
    root: dict[str, str | None]
    body: dict[str, str | None]


class Plan(Struct):
    options: Options
    engine_reason: str
    window_size: WindowSize
    environment: str
    flow: Flow
    is_whole: bool
    # An estimate, since the flow of a whole document has no weights.
    weight: float
    boundaries: list[int]
    chunk_limit: float
    # Printed in place of a page number that is not known yet.
    unknown_number: str
    page_rules: str
    counter_styles: str
    # None if the pages draw their own margins.
    margins: MarginSource | None
    backdrop: BackdropSource | None
    warnings: list[Problem]
    notes: list[str]

    def task(self, order: Order, name: str) -> Task:
        first = self.flow.first_needed(order.start)
        return Task(
            self.options,
            self.window_size,
            self.environment,
            self.flow.slice(first, overrun_end(self.flow, order.stop), order.widest_rows),
            order.start - first,
            order.stop - first,
            order.is_odd,
            order.scale,
            order.references,
            self.unknown_number,
            name,
        )
