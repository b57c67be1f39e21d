"""Plans a batch: fills every record, fetches what they load, and orders chunks for those that are new."""

import hashlib
import re
import shutil
import sqlite3
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from html import unescape
from itertools import islice
from math import ceil
from pathlib import Path

import msgspec

from pagebinder.batch.filling import FILE_NAME, PASSWORD, Outcome, fill_records
from pagebinder.batch.stored import BATCH_FILE, LINES_FILE, Batch, Filled, Line, Made, RecordsTask
from pagebinder.contract import steps
from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.margin_texts import prints_date
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.lifecycle import Output
from pagebinder.contract.status import RecordCounts
from pagebinder.data.filling import Templates, provide, without_data
from pagebinder.data.records import Records, store_records
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange import progress
from pagebinder.exchange.book import Book
from pagebinder.exchange.storage import load, save
from pagebinder.exchange.task import TASKS_FOLDER
from pagebinder.network import urls
from pagebinder.plan.book.whole import plan_book
from pagebinder.plan.environment import installation
from pagebinder.source.download import Download, LoadError
from pagebinder.source.gather import Gatherer
from pagebinder.source.replay import Stored, store_answers
from pagebinder.workers.pool import Workers

_FILLED_AT_ONCE = 100
# A chunk should outweigh the start of its pod, and lose little to a kill.
_CHUNKS_WANTED, _MOST_CHUNKS = 16, 100
_FEWEST_RECORDS, _USUAL_MOST_RECORDS = 20, 500
_PICTURE = re.compile(r"""\ssrc\s*=\s*["']?([^"']*)["']?""")
# These decide where the PDFs go or when, and nothing in them.
_NOT_RENDERED = {
    "revision",
    "output",
    "notify",
    "resources",
    "timeout",
    "backoff_limit",
    "ttl_seconds_after_finished",
}


class BatchPlanner:
    def __init__(self, request: steps.Request, gatherer: Gatherer, workers: Workers, out: Path) -> None:
        self._request = request
        self._gatherer = gatherer
        self._workers = workers
        self._out = out
        self._scratch = gatherer.loader.scratch
        self._templates = Templates(request, gatherer.loader, workers)
        self._spec = record_spec(request.spec)
        self._sample: Book | None = None

    def plan(self, earlier: Mapping[str, Path]) -> steps.Outcome:
        """`earlier` has the report of each chunk that an earlier run has left."""
        spec, templates = self._request.spec, self._templates
        assert spec.each
        for name, text in ((FILE_NAME, spec.each.file_name), (PASSWORD, spec.each.password)):
            if text:
                templates.add_text(name, text)
        progress.tell("reading the data")
        records = store_records(templates.data, spec.each, self._scratch / "records")
        with closing(sqlite3.connect(self._scratch / "filled")) as database:
            database.execute("CREATE TABLE filled (outcome BLOB)")
            insert = "INSERT INTO filled VALUES (?)"
            database.executemany(insert, ((msgspec.msgpack.encode(o),) for o in self._fill(records)))

            def outcomes() -> Iterator[Outcome]:
                rows = database.execute("SELECT outcome FROM filled ORDER BY rowid")
                return (msgspec.msgpack.decode(row[0], type=Outcome) for row in rows)

            fingerprint = self._fetch_all(outcomes)
            wanted, failed = self._write_lines(outcomes(), fingerprint)
            reused = _reusable(earlier, wanted)
            new = (o for o in outcomes() if not o.error and wanted.pop(fingerprint(o), False))
            chunks = list(self._write_tasks(((fingerprint(o), o.packed) for o in new), len(wanted), earlier))
        batch = self._describe()
        save(self._out / BATCH_FILE, batch)
        return steps.Outcome(
            engine=batch.engine,
            engine_reason=batch.engine_reason,
            chunks=chunks + reused,
            records=RecordCounts(total=records.total, failed=failed),
        )

    def _fill(self, records: Records) -> Iterator[Outcome]:
        """Fills all records, a run in each worker at a time, and refuses two with one name."""
        numbers = range(1, records.total + 1)
        runs = (numbers[first : first + _FILLED_AT_ONCE] for first in range(0, len(numbers), _FILLED_AT_ONCE))
        started = (self._templates.start(fill_records, records, run) for run in runs)
        waiting = deque(islice(started, self._workers.count))
        names: dict[str, int] = {}
        while waiting:
            outcomes = waiting.popleft()()
            waiting.extend(islice(started, 1))
            progress.tell(f"{outcomes[-1].number:,} of {records.total:,} records filled in")
            for outcome in outcomes:
                # Windows and macOS ignore case.
                first = (
                    names.setdefault(outcome.name.casefold(), outcome.number)
                    if outcome.name
                    else outcome.number
                )
                if first != outcome.number:
                    message = f"records {first} and {outcome.number} have the same {FILE_NAME}"
                    raise ConversionError(Reason.DATA_INVALID, message)
                yield outcome

    def _fetch_all(self, outcomes: Callable[[], Iterator[Outcome]]) -> Callable[[Outcome], str]:
        """Plans each record that loads something new, and stores the answers. Returns the fingerprinter."""
        loader = self._gatherer.loader
        answers: dict[str, Download | LoadError] = {}
        loader.recorded = answers
        seen: set[str] = set()
        for outcome in outcomes():
            if not outcome.error and not (self._sample and seen.issuperset(outcome.loading)):
                seen.update(outcome.loading)
                self._try_out(Filled.unpacked(outcome.packed), outcome.number)
        stored = store_answers(answers, self._gatherer.folder)
        # A picture counts only for the records that show it.
        base = self._templates.source_url
        matches = {piece: _PICTURE.fullmatch(piece) for piece in seen}
        keys = {piece: urls.key(urls.resolve(base, unescape(m[1]))) for piece, m in matches.items() if m}
        pictures = {piece: stored[key] for piece, key in keys.items() if key in stored}
        shared = self._environment({key: stored[key] for key in sorted(stored.keys() - keys.values())})

        def fingerprint(outcome: Outcome) -> str:
            own = msgspec.json.encode([pictures.get(piece) for piece in outcome.loading])
            return hashlib.sha256(shared + outcome.digest + own).hexdigest()[:32]

        return fingerprint

    def _try_out(self, filled: Filled, number: int) -> None:
        gatherer, templates = self._gatherer, self._templates
        provide(filled.texts, templates.places, gatherer.loader)
        request = replace(self._request, spec=self._spec, filled_url=templates.source_url)
        trial = self._scratch / "trial"
        try:
            with progress.muted():
                book, _ = plan_book(request, gatherer.into(trial), self._workers, 0)
            self._sample = self._sample or book
        except ConversionError as error:
            # Any other fault is the record's, and its chunk will report it.
            if error.transient or error.reason in (Reason.INVALID_SPEC, Reason.SOURCE_TOO_LARGE):
                message = filled.scrubbed(Problem(error.reason, error.message)).message
                raise ConversionError(error.reason, f"record {number}: {message}", error.transient) from None
        finally:
            shutil.rmtree(trial, ignore_errors=True)

    def _environment(self, shared: dict[str, Stored]) -> bytes:
        """Hashes what every record depends on."""
        request, encryption = self._request, self._spec.pdf.encryption
        secret = encryption and encryption.secret_ref and request.secrets.get(encryption.secret_ref.name)
        parts = [
            self._spec.model_dump_json(exclude=_NOT_RENDERED | {"source"}),
            self._spec.source.model_dump_json(include={"base_url", "expect_selector"}),
            request.today if prints_date(self._spec) else None,
            secret and secret.values,
            installation(TRAITS[self._describe().engine]),
            shared,
        ]
        return hashlib.sha256(msgspec.json.encode(parts)).digest()

    def _write_lines(
        self, outcomes: Iterator[Outcome], fingerprint: Callable[[Outcome], str]
    ) -> tuple[dict[str, bool], int]:
        """Returns the fingerprints that need a PDF, and how many records have failed already."""
        wanted, failed = dict[str, bool](), 0
        with (self._out / LINES_FILE).open("wb") as file:
            for outcome in outcomes:
                line = Line(
                    outcome.number, outcome.name, "" if outcome.error else fingerprint(outcome), outcome.error
                )
                file.write(msgspec.json.encode(line) + b"\n")
                failed += bool(outcome.error)
                wanted |= {} if outcome.error else {line.fingerprint: True}
        return wanted, failed

    def _write_tasks(
        self, records: Iterator[tuple[str, bytes]], count: int, earlier: Mapping[str, Path]
    ) -> Iterator[str]:
        most = max(_USUAL_MOST_RECORDS, ceil(count / _MOST_CHUNKS))
        size = min(max(ceil(count / _CHUNKS_WANTED), _FEWEST_RECORDS), most)
        (self._out / TASKS_FOLDER).mkdir()
        spec, templates = self._spec.model_dump_json(exclude_unset=True), self._templates
        while own := dict(islice(records, size)):
            # With the earlier keys, so that a record that has failed there is tried again.
            key = hashlib.sha256(" ".join([*own, *sorted(earlier)]).encode()).hexdigest()[:32]
            task = RecordsTask(spec, self._request.today, templates.source_url, templates.places, own)
            save(self._out / TASKS_FOLDER / key, task)
            yield key

    def _describe(self) -> Batch:
        spec = self._request.spec
        assert spec.each
        sample, named = self._sample, spec.engine if spec.engine != "Auto" else "WeasyPrint"
        language = sample.finishing.description.language if sample else ""
        return Batch(
            spec.pdf.model_dump_json(exclude_unset=True),
            spec.each.deliver,
            spec.each.start_on,
            sample.options.engine if sample else named,
            "spec.engine names it" if spec.engine != "Auto" else "the first record has it; each has its own",
            language,
        )


def record_spec(spec: ConversionSpec) -> ConversionSpec:
    """Gives the spec of one record's conversion. A print file is encrypted only once it is whole."""
    own = without_data(spec)
    is_part = spec.each and spec.each.deliver == "OnePdf"
    encryption = own.pdf.encryption
    # With a password for each record, it may be empty.
    is_needed = encryption and not is_part and (encryption.secret_ref or encryption.permissions is not None)
    pdf = own.pdf if is_needed else own.pdf.model_copy(update={"encryption": None})
    return own.model_copy(update={"pdf": pdf, "output": Output(), "notify": None})


def _reusable(earlier: Mapping[str, Path], wanted: dict[str, bool]) -> list[str]:
    """Chooses the earlier chunks to keep, and takes their records off those that are `wanted`."""
    reports = {
        key: [f for f, made in load(path, dict[str, Made]).items() if not made.error]
        for key, path in earlier.items()
    }
    uses = Counter({key: sum(fingerprint in wanted for fingerprint in own) for key, own in reports.items()})
    kept = []
    for key, _ in uses.most_common(_MOST_CHUNKS):
        if sum(wanted.pop(fingerprint, False) for fingerprint in reports[key]):
            kept.append(key)
    return kept
