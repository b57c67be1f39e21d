"""The newest signature for each of a pod's URLs. Borrowed keys end, and with them all that they signed."""

from pathlib import Path


class Links:
    """They are kept in a file, because one process renews them and others use them."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def newest(self, url: str) -> str:
        renewed = self._file.read_text(encoding="ascii").split() if self._file.exists() else []
        place = url.partition("?")[0]
        return next((one for one in renewed if one.partition("?")[0] == place), url)

    def replace(self, content: bytes) -> None:
        draft = self._file.with_suffix(".new")
        draft.write_bytes(content)
        draft.replace(self._file)
