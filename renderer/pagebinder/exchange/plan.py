"""What planning leaves for the later stages."""

import hashlib

import msgspec
from msgspec import Struct

from pagebinder.contract.errors import Problem
from pagebinder.exchange.findings import Order
from pagebinder.exchange.finishing import Finishing
from pagebinder.exchange.flow import Flow
from pagebinder.exchange.layout import Options
from pagebinder.exchange.task import Task, WindowSize
from pagebinder.exchange.window import overrun_end

PLAN_FILE = "plan.json"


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
    boundaries: list[int]
    chunk_limit: float
    # Printed in place of a page number that is not known yet.
    unknown_number: str
    page_rules: str
    counter_styles: str
    # None if the pages draw their own margins.
    margins: MarginSource | None
    backdrop: BackdropSource | None
    finishing: Finishing
    fail_on: list[str]
    warnings: list[Problem]
    notes: list[str]

    def task(self, order: Order) -> tuple[str, bytes]:
        """Builds the task for an order, and returns its key and its stored form."""
        first = self.flow.first_needed(order.start)
        task = Task(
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
        )
        content = msgspec.json.encode(task)
        return hashlib.sha256(content).hexdigest()[:32], content
