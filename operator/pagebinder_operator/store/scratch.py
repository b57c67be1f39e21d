"""The objects that are not results: what pods hand in, the chunks kept between runs, and uploads.

    _pagebinder/<installation>/runs/<namespace>/<uid>/<run>/<attempt>/...
    _pagebinder/<installation>/runs/<namespace>/<uid>/<run>/progress/<step>
    _pagebinder/<installation>/chunks/<namespace>/<uid>/<key>.<run that rendered it>
    _pagebinder/<installation>/uploads/<namespace>/<uid>/<checksum>

The chunks of a schedule's runs are kept under the schedule's UID.

No `path` can name these, because no namespace starts with an underscore. Every call blocks.
"""

from collections import defaultdict
from collections.abc import Container
from functools import lru_cache

from pydantic import ValidationError

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.status import Progress
from pagebinder.contract.steps import Outcome
from pagebinder_operator.jobs import task
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.store.buckets import Store
from pagebinder_operator.store.transfer import MissingObjectError

MAX_OUTCOME_BYTES = 1024 * 1024
MAX_REASON, MAX_MESSAGE = 64, 1000
MAX_PROGRESS_BYTES, MAX_PAGES = 200, 10**7
# Ten conversions at a time, of at most 200 chunks, and as many again.
REMEMBERED_REPORTS = 4000


class Scratch:
    def __init__(self, store: Store, installation: str) -> None:
        self._store = store
        self._root = f"_pagebinder/{installation}"
        self._last_progress = lru_cache(REMEMBERED_REPORTS)(self._read_progress)

    def key(self, conversion: Conversion, run: str, folder: str, name: str) -> str:
        return f"{self._runs(conversion)}{run}/{folder}/{name}"

    def chunk_key(self, conversion: Conversion, chunk: str, run: str) -> str:
        return f"{self._chunks(conversion)}{chunk}.{run}"

    def upload_key(self, conversion: Conversion, checksum: str) -> str:
        return f"{self._uploads(conversion)}{checksum}"

    def outcome(self, conversion: Conversion, run: str, folder: str) -> Outcome:
        """Reads a plan's or merge's outcome. A pod wrote it, so it is checked and bounded like any input."""
        content = self._store.read(self.key(conversion, run, folder, task.OUTCOME), MAX_OUTCOME_BYTES)
        try:
            outcome = Outcome.model_validate_json(content)
        except ValidationError:
            raise ConversionError(Reason.RENDER_FAILED, "a pod's report cannot be read") from None
        outcome.engine_reason = outcome.engine_reason and outcome.engine_reason[:MAX_MESSAGE]
        outcome.notes = [note[:MAX_MESSAGE] for note in outcome.notes]
        outcome.warnings = [Problem(w.reason[:MAX_REASON], w.message[:MAX_MESSAGE]) for w in outcome.warnings]
        if error := outcome.error:
            outcome.error = Problem(Reason.RECORDS_FAILED, error.message[:MAX_MESSAGE])
        return outcome

    def progress(self, conversion: Conversion, run: str, step: str, *, is_done: bool) -> Progress | None:
        """What a step's pod last said of its progress, if anything. That of a finished step is read once."""
        key = self.key(conversion, run, task.PROGRESS, step)
        return self._last_progress(key) if is_done else self._read_progress(key)

    def _read_progress(self, key: str) -> Progress | None:
        try:
            content = self._store.read(key, MAX_PROGRESS_BYTES)[:MAX_PROGRESS_BYTES]
            report = Progress.model_validate_json(content)
        except (MissingObjectError, ValidationError):
            return None
        # The API server would refuse the whole status for a number that is too large.
        return report if 0 <= report.pages < MAX_PAGES and (report.activity or "").isprintable() else None

    def chunks(self, conversion: Conversion) -> dict[str, str]:
        """The run that rendered each finished chunk."""
        prefix = self._chunks(conversion)
        names = (key.removeprefix(prefix).partition(".") for key in self._store.keys(prefix))
        return {chunk: run for chunk, _, run in names}

    def keep_chunk(self, conversion: Conversion, run: str, folder: str, chunk: str) -> None:
        """Copies a chunk to the cache, out of reach of the pod's signed URL, which records it as done."""
        source = self.key(conversion, run, folder, task.FOLDER)
        self._store.copy(source, self.chunk_key(conversion, chunk, run))

    def remove_runs(self, conversion: Conversion, *, but: str | None = None) -> None:
        prefix = self._runs(conversion)
        self._store.remove_all(
            key for key in self._store.keys(prefix) if not key.startswith(f"{prefix}{but}/")
        )

    def remove_chunks(self, conversion: Conversion, *, but: Container[str] = ()) -> None:
        prefix = self._chunks(conversion)
        self._store.remove_all(
            key for key in self._store.keys(prefix) if key.removeprefix(prefix).partition(".")[0] not in but
        )

    def discard_chunks(self, conversion: Conversion, chunks: set[str]) -> None:
        """Removes every copy of these chunks, so that they are rendered again."""
        self.remove_chunks(conversion, but=self.chunks(conversion).keys() - chunks)

    def remove_uploads(self, conversion: Conversion) -> None:
        self._store.remove_all(self._store.keys(self._uploads(conversion)))

    def inventory(self, kind: str) -> dict[tuple[str, str], list[str]]:
        """The keys of `runs`, `chunks` or `uploads`, by namespace and UID."""
        prefix = f"{self._root}/{kind}/"
        found = defaultdict(list)
        for key in self._store.keys(prefix):
            namespace, _, rest = key.removeprefix(prefix).partition("/")
            uid = rest.partition("/")[0]
            found[namespace, uid].append(key)
        return found

    def _runs(self, conversion: Conversion) -> str:
        return f"{self._root}/runs/{conversion.namespace}/{conversion.uid}/"

    def _chunks(self, conversion: Conversion) -> str:
        return f"{self._root}/chunks/{conversion.namespace}/{conversion.cache_owner}/"

    def _uploads(self, conversion: Conversion) -> str:
        return f"{self._root}/uploads/{conversion.namespace}/{conversion.uid}/"
