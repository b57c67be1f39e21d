"""The merge of a batch: collects the records' PDFs as files with an index, as a zip, or as one PDF."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from pagebinder.batch.print_file import bind_print_file
from pagebinder.batch.stored import BATCH_FILE, Batch, Line, Made, read_lines
from pagebinder.contract.errors import Problem, Reason
from pagebinder.contract.parcel import Item, write_index
from pagebinder.contract.status import RecordCounts, Result
from pagebinder.contract.steps import RECORDS_REPORT, RESULT_FILE, Outcome, Secret
from pagebinder.exchange import progress
from pagebinder.exchange.storage import load
from pagebinder.merge.warnings import listed

_NAMED_FAILURES = 3
# Each record may have its own, and they must not pile up.
_MOST_WARNINGS = 1000


def collect(plan: Path, chunks: Mapping[str, Path], out: Path, secrets: Mapping[str, Secret]) -> Outcome:
    batch, records = load(plan / BATCH_FILE, Batch), _Records(plan, chunks)
    counts, warnings = RecordCounts(), dict[Problem, int]()
    for line, made, _ in records:
        counts.total += 1
        counts.failed += bool(made.error)
        for warning in made.warnings if len(warnings) < _MOST_WARNINGS else ():
            warnings.setdefault(warning, line.number)
    counts.done = counts.total - counts.failed
    named = [Problem(w.reason, f"record {number}: {w.message}") for w, number in warnings.items()]
    outcome = Outcome(engine=batch.engine, engine_reason=batch.engine_reason, records=counts)
    outcome.warnings, outcome.warning_count = listed(named), len(named)
    if counts.failed:
        outcome.error = _failure(records, counts, batch)
    # A run that has made nothing must not take the place of the last one's files.
    if counts.done and (batch.deliver == "Files" or not counts.failed):
        progress.tell("collecting the files")
        outcome.result = _deliver(batch, records, out / RESULT_FILE, secrets)
    return outcome


class _Records:
    """Each record in order, with what came of it and its file."""

    def __init__(self, plan: Path, chunks: Mapping[str, Path]) -> None:
        self._plan = plan
        self._made: dict[str, tuple[Made, Path]] = {}
        for folder in chunks.values():
            for fingerprint, made in load(folder / RECORDS_REPORT, dict[str, Made]).items():
                # A reused chunk may hold an earlier failure of the same record.
                if not made.error or fingerprint not in self._made:
                    self._made[fingerprint] = made, folder

    def __iter__(self) -> Iterator[tuple[Line, Made, Path]]:
        for line in read_lines(self._plan):
            made, folder = (
                (Made(error=line.error), self._plan) if line.error else self._made[line.fingerprint]
            )
            yield line, made, folder / f"{line.fingerprint}.pdf"


def _failure(records: _Records, counts: RecordCounts, batch: Batch) -> Problem:
    failures = ((line.number, made.error) for line, made, _ in records if made.error)
    causes = [
        f"record {n}: {error.reason}: {error.message[:250]}" for n, error in islice(failures, _NAMED_FAILURES)
    ]
    rest = "the others are delivered" if batch.deliver == "Files" and counts.done else "nothing is delivered"
    message = f"{counts.failed:,} of {counts.total:,} records failed, and {rest}. {'; '.join(causes)}"
    return Problem(Reason.RECORDS_FAILED, message)


def _deliver(batch: Batch, records: _Records, target: Path, secrets: Mapping[str, Secret]) -> Result:
    if batch.deliver == "OnePdf":
        return bind_print_file(batch, ((made, file) for _, made, file in records), target, secrets)
    pages = sum(made.pages for _, made, _ in records)
    files = ((str(line.name), file) for line, made, file in records if not made.error)
    if batch.deliver == "Zip":
        with zipfile.ZipFile(target, "w") as archive:
            for name, file in files:
                # With no date of its own, so that the same records give the same zip.
                member = zipfile.ZipInfo(name)
                member.file_size, member.external_attr = file.stat().st_size, 0o644 << 16
                with file.open("rb") as content, archive.open(member, "w") as stored:
                    shutil.copyfileobj(content, stored)
        return _described(target, pages)
    with target.open("wb") as parcel:
        items = (Item(line.number, line.name, m.pages, m.bytes, m.sha256, m.error) for line, m, _ in records)
        write_index(items, parcel)
        parcel.flush()
        result = _described(target, pages)
        for _, file in files:
            with file.open("rb") as content:
                shutil.copyfileobj(content, parcel)
    return result


def _described(file: Path, pages: int) -> Result:
    with file.open("rb") as content:
        return Result(
            pages=pages, bytes=file.stat().st_size, sha256=hashlib.file_digest(content, "sha256").hexdigest()
        )
