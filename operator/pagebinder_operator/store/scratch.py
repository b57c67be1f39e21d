"""The objects that are not results: what pods hand in, the chunks kept between runs, and uploads.

    _pagebinder/<installation>/runs/<namespace>/<uid>/<run>/<attempt>/...
    _pagebinder/<installation>/chunks/<namespace>/<uid>/<key>.<run that rendered it>
    _pagebinder/<installation>/uploads/<namespace>/<uid>/<checksum>

The chunks of a schedule's runs are kept under the schedule's UID.

No `path` can name these, because no namespace starts with an underscore. Every call blocks.
"""

from collections import defaultdict
from collections.abc import Container

from pydantic import ValidationError

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.steps import Outcome
from pagebinder_operator.jobs import task
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.store.buckets import Store

MAX_OUTCOME_BYTES = 1024 * 1024
MAX_REASON, MAX_MESSAGE = 64, 1000


class Scratch:
    def __init__(self, store: Store, installation: str) -> None:
        self._store = store
        self._root = f"_pagebinder/{installation}"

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
        return outcome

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
