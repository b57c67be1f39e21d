"""One step of a conversion: takes in the chunks rendered so far, and orders more or binds the PDF."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path

import msgspec

from pagebinder.contract.errors import ConversionError, Problem, Reason, naming
from pagebinder.contract.status import MAX_LISTED
from pagebinder.contract.steps import MAX_ROUNDS, RESULT_FILE, Outcome, Secret
from pagebinder.engines.glyphs import one_for_each_script
from pagebinder.exchange.assets import ASSETS_FOLDER
from pagebinder.exchange.book import Book
from pagebinder.exchange.findings import Findings
from pagebinder.exchange.storage import save
from pagebinder.exchange.task import TASKS_FOLDER
from pagebinder.merge.bind import bind
from pagebinder.merge.chain import unsettled
from pagebinder.merge.margin_drawing import MarginDrawer
from pagebinder.merge.members import Rendering
from pagebinder.merge.numbering import Numbering
from pagebinder.merge.packing import Wanted, pack
from pagebinder.merge.places import Laid
from pagebinder.merge.warnings import listed, of_pages
from pagebinder.render.stage import render
from pagebinder.workers.pool import Workers

FINDINGS_FILE = "findings.json"
# Chunks too small for a Job of their own, which the step rendered itself.
OWN_CHUNKS_FOLDER = "chunks"
_MARGINS_FOLDER = "margins"


class Round:
    def __init__(
        self,
        book: Book,
        findings: list[Findings],
        planned: Path,
        out: Path,
        workers: Workers,
        secrets: Mapping[str, Secret],
    ) -> None:
        self._book = book
        self._findings = findings
        self._planned = planned
        self._out = out
        self._workers = workers
        self._secrets = secrets
        # By member.
        self._renderings = {
            number: Rendering(number, member, member.plan, findings[number])
            for number, member in enumerate(book.members)
            if member.plan and not member.inserted
        }
        self._margins = MarginDrawer(book, planned / ASSETS_FOLDER, workers, out / _MARGINS_FOLDER)

    def run(self, chunks: Mapping[str, Path], previous: Path | None) -> Outcome:
        self._check(self._book.warnings)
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
            if not (orders := self._walk()):
                numbering = self._number()
                changes = [rendering.update_references(numbering) for rendering in self._renderings.values()]
                if not any(changes):
                    return self._finish(numbering)
                continue
            is_small = self._is_small(orders)
            packed = (
                list(pack(orders)) if self._book.has_parts and not is_small else [[one] for one in orders]
            )
            packed.sort(key=lambda chunk: sum(wanted.work for wanted in chunk), reverse=True)
            keys = [self._place(chunk) for chunk in packed]
            if not is_small:
                save(self._out / FINDINGS_FILE, self._findings)
                # An outdated chunk still tells the next round where pages end and what went wrong.
                return Outcome(
                    engine=self._book.options.engine,
                    engine_reason=self._book.engine_reason,
                    chunks=list(dict.fromkeys([*keys, *chunks])),
                    notes=self._notes(is_final=False),
                )
            self._render_here({key: own / key for key in keys}, numbering)
        raise unsettled()

    def _walk(self) -> list[Wanted]:
        orders = []
        for number, rendering in self._renderings.items():
            with naming(self._book.members[number].name):
                orders += rendering.walk()
        return orders

    def _is_small(self, orders: list[Wanted]) -> bool:
        """Whether the orders are too little work for Jobs."""
        if self._book.has_parts:
            return sum(wanted.work for wanted in orders) <= 1
        return self._renderings[0].plan.is_whole or sum(one.weight for one in orders) <= orders[0].window

    def _place(self, chunk: list[Wanted]) -> str:
        """Stores a chunk's tasks, and returns its key."""
        tasks = [self._renderings[one.number].plan.task(one.order, one.member.name) for one in chunk]
        content = msgspec.json.encode(tasks)
        key = hashlib.sha256(content).hexdigest()[:32]
        (self._out / TASKS_FOLDER / key).write_bytes(content)
        for task, wanted in enumerate(chunk):
            self._renderings[wanted.number].expect(wanted.order, key, task)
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
        if numbering and max(own.reference_rounds for own in self._findings) == 1 and self._workers.count > 1:
            # Filling in the contents seldom moves a page, so the spare workers can start on the margins.
            self._margins.start(numbering)
        for future in rendering:
            future.result()
        self._learn(folders)

    def _learn(self, folders: Mapping[str, Path]) -> None:
        for rendering in self._renderings.values():
            rendering.learn(folders)

    def _number(self) -> Numbering:
        chains = {number: rendering.chain for number, rendering in self._renderings.items()}
        return Numbering([Laid(member, chains.get(n, [])) for n, member in enumerate(self._book.members)])

    def _finish(self, numbering: Numbering) -> Outcome:
        book = self._book
        warnings = book.warnings + of_pages(numbering)
        self._check(warnings)
        result, more = bind(
            book,
            numbering,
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
            engine=book.options.engine,
            engine_reason=book.engine_reason,
            result=result,
            cuts=sum(len(rendering.chain) - 1 for rendering in self._renderings.values()),
            notes=self._notes(is_final=True),
            warnings=listed(warnings),
            warning_count=len(warnings),
        )

    def _notes(self, *, is_final: bool) -> list[str]:
        return [note for one in self._renderings.values() for note in one.notes(is_final=is_final)][
            :MAX_LISTED
        ]

    def _check(self, warnings: list[Problem]) -> None:
        for warning in warnings:
            if {"All", warning.reason} & {*self._book.fail_on}:
                message = f"{warning.message} (failOn makes this a failure)"
                raise ConversionError(Reason(warning.reason), message)
