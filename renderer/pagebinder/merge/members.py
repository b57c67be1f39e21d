"""Follows one document through a round: its chain of windows, its references and its notes."""

from collections.abc import Mapping
from pathlib import Path

from pagebinder.engines.fitting.measures import label
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange.book import Member
from pagebinder.exchange.findings import Findings, Order
from pagebinder.exchange.plan import Plan
from pagebinder.exchange.storage import load
from pagebinder.exchange.task import REPORT_FILE, Report
from pagebinder.merge.chain import ChainBuilder, Placed
from pagebinder.merge.numbering import Numbering
from pagebinder.merge.packing import Wanted
from pagebinder.plan.build import kept_whole

# After this many rounds a number never gets narrower, so that a line cannot wrap and unwrap for ever.
_FREE_REFERENCE_ROUNDS = 6
# Digits differ in width too, as 11 and 10 do. Numbers that still change after so many more get wider.
_ROUNDS_TO_SETTLE = 3
_FIGURE_SPACE = "\N{FIGURE SPACE}"


class Rendering:
    """A member that an engine lays out."""

    def __init__(self, number: int, member: Member, plan: Plan, findings: Findings) -> None:
        self.plan = plan
        self.findings = findings
        self.chain: list[Placed] = []
        self._number = number
        self._member = member
        self._weights = plan.flow.running_weights()
        engine = TRAITS[plan.options.engine]
        self._builder = ChainBuilder(plan.flow, findings, plan.boundaries, plan.chunk_limit, engine)

    def learn(self, chunks: Mapping[str, Path]) -> None:
        """Takes in its own tasks among these chunks."""
        names = {name: name.partition("/") for name in self.findings.orders}
        places = {key: place for place, key in enumerate(chunks)}
        own = sorted(
            (places[key], name, chunks[key] / task) for name, (key, _, task) in names.items() if key in chunks
        )
        self._builder.learn({name: (path, load(path / REPORT_FILE, Report)) for _, name, path in own})

    def walk(self) -> list[Wanted]:
        """Brings the chain up to date, and lists what it still lacks."""
        self.chain, orders = self._builder.walk()
        window = self.plan.window_size.pages
        return [Wanted(self._number, self._member, order, self._weight(order), window) for order in orders]

    def expect(self, order: Order, key: str, task: int) -> None:
        """Notes which task of which chunk answers an order."""
        orders = self.findings.orders.setdefault(f"{key}/{task}", [])
        if order not in orders:
            orders.append(order)

    def update_references(self, numbering: Numbering) -> bool:
        """Looks up the page numbers that it prints. Tells whether any has changed."""
        findings, flow = self.findings, self.plan.flow
        values = {name: numbering.resolve(self._number, name) for name in flow.references(0, flow.end)}
        if findings.reference_rounds >= _FREE_REFERENCE_ROUNDS:
            is_stuck = findings.reference_rounds % _ROUNDS_TO_SETTLE == _ROUNDS_TO_SETTLE - 1
            for name, before in findings.references.items():
                text = values[name].rjust(len(before), _FIGURE_SPACE)
                values[name] = _FIGURE_SPACE + text if is_stuck and text != before else text
        has_changed = values != findings.references
        findings.references = values
        findings.reference_rounds += 1
        return has_changed

    def notes(self, *, is_final: bool) -> list[str]:
        prefix = f"{self._member.name}: " if self._member.name else ""
        return [prefix + note for note in self._notes(self.chain if is_final else [])]

    def _notes(self, chain: list[Placed]) -> list[str]:
        plan = self.plan
        if self.findings.is_whole_for_scale:
            return [kept_whole("something is too wide, and left and right pages differ in width")]
        for number in self.findings.whole_containers:
            container, blocks = plan.flow.containers[number], plan.flow.blocks_in(number)
            if self._weights[blocks[-1]] - self._weights[blocks[0]] > plan.window_size.pages:
                cause = "changes its size or its neighbours with the part of it that is laid out"
                return [kept_whole(f"{label(container.tag, container.attributes)} {cause}")]
        longest = max((len(placed.window.pages) for placed in chain), default=0)
        if plan.notes or plan.is_whole or longest <= 4 * plan.window_size.pages + 10:
            return plan.notes
        return [kept_whole(f"on {longest} pages in a row, no page starts at an element that can be cut at")]

    def _weight(self, order: Order) -> float:
        return (
            self.plan.weight if self.plan.is_whole else self._weights[order.stop] - self._weights[order.start]
        )
