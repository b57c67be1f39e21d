"""How far a stage has come. Each of its processes appends to one file, which the driver follows."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# An activity, or a chunk's pages by its name.
_News = str | dict[str, int] | None

# Not arguments, because they must reach the processes that engines run in, and those get them by forking.
_file: Path | None = None
# The chunk that this process renders, and its pages before the present window.
_chunk: tuple[str, int] | None = None


def keep_in(folder: Path) -> None:
    """Starts recording progress, for this process and those that it forks from now on."""
    global _file
    _file = folder / "progress"
    _file.touch()


@contextmanager
def muted() -> Iterator[None]:
    """Records nothing meanwhile, as for one record of many."""
    global _file
    file, _file = _file, None
    try:
        yield
    finally:
        _file = file


def tell(activity: str | None) -> None:
    """Says what is being done, if that is not laying out pages. It must not quote the document."""
    _append(activity)


def chunk_has(name: str, pages: int, *, is_finished: bool = False) -> None:
    """Says how many pages a chunk has in the windows that it has kept."""
    global _chunk
    _chunk = None if is_finished else (name, pages)
    _append({name: pages})


def window_has(pages: int) -> None:
    """Says how many pages an engine has laid out of the present window, if that is a chunk's."""
    if _chunk:
        name, before = _chunk
        _append({name: before + pages})


def _append(news: _News) -> None:
    if _file:
        # A full disk is for the work itself to report.
        with suppress(OSError), _file.open("a", encoding="ascii") as file:
            file.write(f"{json.dumps(news)}\n")


class Follower:
    """Reads what has been recorded since `keep_in`."""

    def __init__(self) -> None:
        self._position = 0
        self._pages: dict[str, int] = {}
        self._activity: str | None = None

    def read(self) -> tuple[int, str | None]:
        """Returns the pages of all chunks, and the latest activity unless pages have been laid out since."""
        assert _file
        with _file.open("rb") as file:
            file.seek(self._position)
            *lines, unfinished = file.read().split(b"\n")
            self._position = file.tell() - len(unfinished)
        for line in lines:
            # A full disk may have cut one short.
            with suppress(ValueError):
                self._take(json.loads(line))
        return sum(self._pages.values()), self._activity

    def _take(self, news: _News) -> None:
        if isinstance(news, dict):
            self._pages |= news
            self._activity = None
        else:
            self._activity = news
