"""What loading an address gives, whether from a server, a folder or a zip."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.settings import Limit, Limits
from pagebinder.network import urls

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")


@dataclass(frozen=True)
class Download:
    url: str = field(repr=False)
    path: Path
    # Names are in lower case.
    headers: list[tuple[str, str]] = field(default_factory=list, repr=False)
    status: int = 200
    # Whether it is one of the files that came with the document.
    is_own_file: bool = False

    def header(self, name: str) -> str | None:
        return next((value for key, value in self.headers if key == name), None)

    @property
    def media_type(self) -> str:
        return (self.header("content-type") or "").partition(";")[0].strip().lower()

    @property
    def redirect(self) -> str | None:
        location = self.header("location") if self.status in (301, 302, 303, 307, 308) else None
        return location and urls.resolve(self.url, location)

    def start(self, length: int = 1024) -> bytes:
        with self.path.open("rb") as file:
            return file.read(length)


class LoadError(Exception):
    """One address could not be loaded. `cause` continues a sentence that starts with its name."""

    def __init__(
        self, cause: str, *, blocked: bool = False, transient: bool = False, is_absent: bool = False
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.blocked = blocked
        self.transient = transient
        # Whether there is no such file.
        self.is_absent = is_absent

    @classmethod
    def other_scheme(cls) -> "LoadError":
        return cls("was refused: only http, https and relative addresses are loaded", blocked=True)

    def problem(self, name: str, reason: Reason = Reason.ASSET_MISSING) -> Problem:
        return Problem(Reason.ADDRESS_BLOCKED if self.blocked else reason, f"{name} {self.cause}")


class Budget:
    """An amount that several threads draw on."""

    def __init__(self, limit: Limit, what: str) -> None:
        self._limit = limit
        self._what = what
        self._spent = 0
        self._lock = threading.Lock()

    def check(self, amount: int) -> None:
        if self._spent + amount > self._limit.value:
            raise ConversionError(Reason.SOURCE_TOO_LARGE, f"{self._what} is over {self._limit}")

    def spend(self, amount: int) -> None:
        with self._lock:
            self.check(amount)
            self._spent += amount

    def for_content(self, start: bytes) -> "Budget":
        """The budget for a file that begins with these bytes."""
        return self


class SourceBudget(Budget):
    def __init__(self, limits: Limits, name: str) -> None:
        super().__init__(limits.source_bytes, f"the size of {name}")
        self._for_zip = Budget(limits.asset_bytes, f"the size of the zip {name}")

    def for_content(self, start: bytes) -> Budget:
        return self._for_zip if start.startswith(ZIP_SIGNATURES) else self


def store(chunks: Iterable[bytes], scratch: Path, budget: Budget, announced: int = 0) -> Path:
    """Writes to disk, so that refusing something too large costs no memory."""
    with NamedTemporaryFile(dir=scratch, delete=False) as file:
        try:
            for chunk in chunks:
                if not file.tell():
                    budget = budget.for_content(chunk)
                    budget.check(announced)
                budget.spend(len(chunk))
                file.write(chunk)
        except Exception:
            # A transfer that broke off is tried again, and must not count twice.
            budget.spend(-file.tell())
            Path(file.name).unlink()
            raise
    return Path(file.name)
