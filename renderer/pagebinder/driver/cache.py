"""The folder of `--cache`: rendered chunks by their key, each with a checksum."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from pagebinder.contract.steps import RECORDS_REPORT
from pagebinder.driver.failures import writing

_CHECKSUM_FILE = "checksum"


class ChunkCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._name = f"to the cache {folder}"
        with writing(self._name):
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()

    def find(self, key: str) -> Path | None:
        """Returns the chunk's folder, if all of its files are as they were written."""
        chunk = self._folder / key
        with suppress(OSError):
            if (chunk / _CHECKSUM_FILE).read_bytes() == _checksum(key, chunk):
                return chunk
        return None

    def reports_of_batches(self) -> dict[str, Path]:
        """Finds the report of each sound chunk that holds records, by the chunk's key."""
        reports = sorted(self._folder.glob(f"[!.]*/{RECORDS_REPORT}"))
        return {report.parent.name: report for report in reports if self.find(report.parent.name)}

    def keep(self, key: str, rendered: Path) -> None:
        """Stores a chunk in one step, so that an interrupted run leaves no half chunk."""
        with writing(self._name), TemporaryDirectory(prefix=".", dir=self._folder) as scratch:
            draft = Path(scratch, "new")
            shutil.copytree(rendered, draft)
            (draft / _CHECKSUM_FILE).write_bytes(_checksum(key, rendered))
            # Either fails if another run is first.
            if not self.find(key):
                with suppress(OSError):
                    (self._folder / key).rename(Path(scratch, "damaged"))
                with suppress(OSError):
                    draft.rename(self._folder / key)


def _checksum(key: str, chunk: Path) -> bytes:
    lines = [key]
    for file in sorted(chunk.rglob("*")):
        if file.is_file() and file.name != _CHECKSUM_FILE:
            with file.open("rb") as content:
                lines.append(
                    f"{hashlib.file_digest(content, 'sha256').hexdigest()}  {file.relative_to(chunk)}"
                )
    return "\n".join(lines).encode(errors="replace")
