"""Puts the files of a batch into a folder. It replaces and removes only what an earlier batch put there."""

import hashlib
from contextlib import closing, suppress
from pathlib import Path

from pagebinder.cli.output import replacing
from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.parcel import INDEX_NAME, Parcel, blocks_of, read_index
from pagebinder.contract.status import Result


def unpack_into(folder: Path, parcel_file: Path, result: Result) -> None:
    folder.mkdir(exist_ok=True)
    index = folder / INDEX_NAME
    earlier = _listed_in(index)
    with parcel_file.open("rb") as file, closing(Parcel(blocks_of(file), result)) as parcel:
        for item in read_index(parcel.index):
            is_taken = (
                item.name and not item.error and item.name not in earlier and (folder / item.name).exists()
            )
            # One with the same content is from a run that was stopped.
            if is_taken and _checksum(folder / str(item.name)) != item.sha256:
                raise _conflict(folder / str(item.name))
        for name, _, content in parcel.files():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing(folder / name) as draft, draft.open("wb") as target:
                target.writelines(content)
        for name in earlier.keys() - {item.name for item in read_index(parcel.index)}:
            with suppress(FileNotFoundError):
                if earlier[name] in ("", _checksum(folder / name)):
                    (folder / name).unlink()
        with replacing(index) as draft, draft.open("wb") as target:
            target.writelines(parcel.index_blocks())


def _listed_in(index: Path) -> dict[str, str]:
    """Gives the checksum of each file of the earlier batch. A record that failed there has none."""
    if not index.exists():
        return {}
    with index.open("rb") as file, suppress(ConversionError):
        if found := {item.name or "": item.sha256 for item in read_index(file)}:
            return {name: checksum for name, checksum in found.items() if name}
    raise _conflict(index)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _conflict(path: Path) -> ConversionError:
    return ConversionError(
        Reason.OUTPUT_CONFLICT, f"{path} is from no batch: remove it, or choose another folder"
    )
