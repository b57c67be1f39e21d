"""One step of a conversion: takes in the chunks rendered so far, and orders more or binds the PDF."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.status import MAX_LISTED
from pagebinder.contract.steps import MAX_ROUNDS, RESULT_FILE, Outcome, Secret
from pagebinder.engines.fitting.measures import label
from pagebinder.engines.glyphs import one_for_each_script
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange.assets import ASSETS_FOLDER
from pagebinder.exchange.findings import Findings, Order
from pagebinder.exchange.plan import Plan
from pagebinder.exchange.storage import load, save
from pagebinder.exchange.task import REPORT_FILE, TASKS_FOLDER, Report
from pagebinder.merge import navigation
from pagebinder.merge.bind import bind
from pagebinder.merge.chain import ChainBuilder, Placed, unsettled
from pagebinder.merge.margin_drawing import MarginDrawer
from pagebinder.merge.numbering import Destination, Numbering
from pagebinder.merge.warnings import listed, losses_on
from pagebinder.plan.build import kept_whole
from pagebinder.render.stage import render
from pagebinder.workers.pool import Workers

FINDINGS_FILE = "findings.json"
# Chunks too small for a Job of their own, which the step rendered itself.
OWN_CHUNKS_FOLDER = "chunks"
_MARGINS_FOLDER = "margins"
# After this many rounds a number never gets narrower, so that a line cannot wrap and unwrap for ever.
_FREE_REFERENCE_ROUNDS = 6
_FIGURE_SPACE = "\N{FIGURE SPACE}"


class Round:
    def __init__(
        self,
        plan: Plan,
        findings: Findings,
        planned: Path,
        out: Path,
        workers: Workers,
        secrets: Mapping[str, Secret],
    ) -> None:
        self._plan = plan
        self._findings = findings
        self._planned = planned
        self._out = out
        self._workers = workers
        self._secrets = secrets
        self._builder = ChainBuilder(
            plan.flow, findings, plan.boundaries, plan.chunk_limit, TRAITS[plan.options.engine]
        )
        self._margins = MarginDrawer(plan, planned / ASSETS_FOLDER, workers, out / _MARGINS_FOLDER)
        self._weights = plan.flow.running_weights()

    def run(self, chunks: Mapping[str, Path], previous: Path | None) -> Outcome:
        self._check(self._plan.warnings)
        own = self._out / OWN_CHUNKS_FOLDER
        earlier = previous / OWN_CHUNKS_FOLDER if previous else None
        if earlier and earlier.exists():
            shutil.copytree(earlier, own)
        own.mkdir(exist_ok=True)
        for folder in (TASKS_FOLDER, _MARGINS_FOLDER):
            (self._out / folder).mkdir()
        numbering = None
        self._learn({**chunks, **{folder.name: folder for folder in sorted(own.iterdir())}})
        for _ in range(2 * MAX_ROUNDS):
            chain, orders = self._builder.walk()
            if not orders:
                numbering, places = self._number(chain)
                if not self._update_references(numbering):
                    return self._finish(chain, numbering, places)
                continue
            orders.sort(key=self._weight, reverse=True)
            keys = [self._place(order) for order in orders]
            if not self._plan.is_whole and sum(map(self._weight, orders)) > self._plan.window_size.pages:
                save(self._out / FINDINGS_FILE, self._findings)
                # An outdated chunk still tells the next round where pages end and what went wrong.
                wanted = dict.fromkeys([*keys, *chunks])
                return Outcome(
                    engine=self._plan.options.engine,
                    engine_reason=self._plan.engine_reason,
                    chunks=list(wanted),
                    notes=self._notes(),
                )
            self._render_here({key: own / key for key in keys}, numbering)
        raise unsettled()

    def _weight(self, order: Order) -> float:
        return self._weights[order.stop] - self._weights[order.start]

    def _place(self, order: Order) -> str:
        key, content = self._plan.task(order)
        (self._out / TASKS_FOLDER / key).write_bytes(content)
        orders = self._findings.orders.setdefault(key, [])
        if order not in orders:
            orders.append(order)
        return key

    def _render_here(self, folders: dict[str, Path], numbering: Numbering | None) -> None:
        rendering = []
        for key, folder in folders.items():
            if not folder.exists():
                folder.mkdir()
                rendering.append(
                    self._workers.submit(
                        render, key, plan=self._planned, ordered_by=self._out, out=folder, cores=1
                    )
                )
        if numbering and self._findings.reference_rounds == 1 and self._workers.count > 1:
            # Filling in the contents seldom moves a page, so the spare workers can start on the margins.
            self._margins.start(numbering)
        for future in rendering:
            future.result()
        self._learn(folders)

    def _learn(self, folders: Mapping[str, Path]) -> None:
        self._builder.learn({key: (path, load(path / REPORT_FILE, Report)) for key, path in folders.items()})

    def _number(self, chain: list[Placed]) -> tuple[Numbering, dict[str, Destination]]:
        plan = self._plan
        pages = [page for placed in chain for page in placed.window.pages]
        places, starts_left = navigation.destinations(chain), chain[0].window.starts_left
        return Numbering(pages, starts_left, plan.page_rules, plan.counter_styles, places), places

    def _update_references(self, numbering: Numbering) -> bool:
        findings, flow = self._findings, self._plan.flow
        values = {name: numbering.resolve(name) for name in flow.references(0, flow.end)}
        if findings.reference_rounds >= _FREE_REFERENCE_ROUNDS:
            values = {n: text.rjust(len(findings.references[n]), _FIGURE_SPACE) for n, text in values.items()}
        has_changed = values != findings.references
        findings.references = values
        findings.reference_rounds += 1
        return has_changed

    def _finish(self, chain: list[Placed], numbering: Numbering, places: dict[str, Destination]) -> Outcome:
        plan = self._plan
        warnings = plan.warnings + [warning for placed in chain for warning in placed.window.warnings]
        warnings += losses_on([numbered.page for numbered in numbering.pages])
        self._check(warnings)
        result, more = bind(
            plan,
            chain,
            numbering,
            places,
            margins=self._margins.start(numbering),
            assets=self._planned / ASSETS_FOLDER,
            workers=self._workers,
            secrets=self._secrets,
            target=self._out / RESULT_FILE,
        )
        self._check(more)
        for folder in (OWN_CHUNKS_FOLDER, TASKS_FOLDER, _MARGINS_FOLDER):
            shutil.rmtree(self._out / folder, ignore_errors=True)
        warnings = list(dict.fromkeys(one_for_each_script(warnings + more)))
        return Outcome(
            engine=plan.options.engine,
            engine_reason=plan.engine_reason,
            result=result,
            cuts=len(chain) - 1,
            notes=self._notes(chain),
            warnings=listed(warnings),
            warning_count=len(warnings),
        )

    def _notes(self, chain: list[Placed] | None = None) -> list[str]:
        plan = self._plan
        if self._findings.is_whole_for_scale:
            return [kept_whole("something is too wide, and left and right pages differ in width")]
        for number in self._findings.whole_containers:
            container, blocks = plan.flow.containers[number], plan.flow.blocks_in(number)
            if self._weights[blocks[-1]] - self._weights[blocks[0]] > plan.window_size.pages:
                cause = "changes its size or its neighbours with the part of it that is laid out"
                return [kept_whole(f"{label(container.tag, container.attributes)} {cause}")]
        longest = max((len(placed.window.pages) for placed in chain or ()), default=0)
        if plan.notes or plan.is_whole or longest <= 4 * plan.window_size.pages + 10:
            return plan.notes[:MAX_LISTED]
        return [kept_whole(f"on {longest} pages in a row, no page starts at an element that can be cut at")]

    def _check(self, warnings: list[Problem]) -> None:
        for warning in warnings:
            if {"All", warning.reason} & {*self._plan.fail_on}:
                message = f"{warning.message} (failOn makes this a failure)"
                raise ConversionError(Reason(warning.reason), message)
