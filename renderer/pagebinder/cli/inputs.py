"""Turns the inputs into a spec's source and parts, for the command line and the plugin alike."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from typer import BadParameter

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.network import urls

_MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
# They have no site around them.
_PLAIN_SUFFIXES = (".pdf", ".md", ".markdown")
_ORIGINS = ("html", "url", "configMapRef", "s3", "upload")


class Inputs(NamedTuple):
    # Of the spec.
    fields: dict[str, Any]
    # As in `Request`.
    file: Path | None = None
    root: Path | None = None
    readable: tuple[Path, ...] = ()
    has_private_files: bool = False
    data_file: Path | None = None


def read_inputs(
    sources: Sequence[str],
    scratch: Path,
    *,
    spec_file: Path | None,
    root: Path | None,
    select: str | None,
    follow: str | None,
    data: str | None = None,
) -> Inputs:
    inputs = _read_one(sources[0], scratch, root) if len(sources) == 1 else _read_several(sources, root)
    if spec_file:
        inputs = inputs._replace(fields=_with_spec(inputs, _read_spec(spec_file, may_be_bare=True)))
    if choices := {name: text for name, text in (("select", select), ("follow", follow)) if text}:
        parts = inputs.fields["parts"] = inputs.fields.get("parts") or [{}]
        for part in parts if isinstance(parts, list) else ():
            if isinstance(part, dict) and not part.get("toc") and not _is_plain(part):
                part |= choices
    return _with_data(inputs, data) if data else inputs


def _with_data(inputs: Inputs, data: str) -> Inputs:
    """Puts a file or an address in the place of the spec's data, and keeps how that is to be read."""
    given = inputs.fields["data"] if isinstance(inputs.fields.get("data"), dict) else {}
    kept = {name: field for name, field in given.items() if name not in ("values", "url", "s3")}
    if _is_address(data):
        return inputs._replace(fields=inputs.fields | {"data": kept | {"url": data}})
    if not (path := Path(data)).is_file():
        raise ConversionError(Reason.SOURCE_UNREACHABLE, f"--data: {data} is not a file")
    kept.pop("headersSecretRef", None)
    own = kept | {"url": quote(path.name, errors="surrogateescape")}
    return inputs._replace(fields=inputs.fields | {"data": own}, data_file=path)


def _is_plain(part: dict[str, Any]) -> bool:
    return str(part.get("url")).lower().endswith(_PLAIN_SUFFIXES)


def _is_address(source: str) -> bool:
    return "://" in source and not Path(source).exists()


def _existing(source: str) -> Path:
    if not (path := Path(source)).is_file() and not path.is_dir():
        raise ConversionError(Reason.SOURCE_UNREACHABLE, f"{urls.scrubbed(source)} is not a file")
    return path


def _read_one(source: str, scratch: Path, root: Path | None) -> Inputs:
    if _is_address(source):
        return Inputs({"source": {"url": source}})
    fields = {"source": {"html": ""}}
    if source == "-":
        file = scratch / "standard input"
        with file.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        return Inputs(fields, file, root or Path.cwd(), has_private_files=not root)
    if (path := _existing(source)).is_dir():
        # To name a folder is to say that its files are the document's, as in a zip.
        return Inputs(fields, path.resolve(), root or path)
    if path.suffix.lower() in _MANIFEST_SUFFIXES:
        return Inputs(_read_spec(path, may_be_bare=False), root=root)
    return Inputs(fields, path, root or path.parent, has_private_files=not root)


def _read_several(sources: Sequence[str], root: Path | None) -> Inputs:
    """Makes each input a part. A file may load what is below the folder of any of them."""
    if lone := next((s for s in sources if s == "-" or s.lower().endswith(_MANIFEST_SUFFIXES)), None):
        raise BadParameter(f"{urls.scrubbed(lone)} cannot be one of several inputs; a spec goes after --spec")
    paths = {source: _existing(source) for source in sources if not _is_address(source)}
    if not paths:
        return Inputs({"source": {"url": sources[0]}, "parts": [{"url": source} for source in sources]})
    # Few conversions need this import.
    from pagebinder.source.files import folder_entry

    folders = [(path if path.is_dir() else path.parent).resolve() for path in paths.values()]
    top = root.resolve() if root else Path(os.path.commonpath(folders))
    addresses = {}
    for (source, path), folder in zip(paths.items(), folders, strict=True):
        if not folder.is_relative_to(top):
            raise BadParameter(f"{source} is not below --root")
        file = folder_entry(folder, None) if path.is_dir() else folder / path.name
        addresses[source] = quote(file.relative_to(top).as_posix(), errors="surrogateescape")
    fields = {"source": {"html": ""}, "parts": [{"url": addresses.get(source, source)} for source in sources]}
    # An input may be a link to a file elsewhere.
    readable = (*([top] if root else folders), *paths.values())
    return Inputs(fields, top, top, readable, has_private_files=not root)


def _with_spec(inputs: Inputs, spec: dict[str, Any]) -> dict[str, Any]:
    """Puts the inputs in the place of the spec's origin, and keeps its other fields."""
    if spec.get("parts") and inputs.fields.get("parts"):
        raise BadParameter("--spec has parts, so give one input: the folder or address that they start from")
    given = spec["source"] if isinstance(spec.get("source"), dict) else {}
    source = {name: field for name, field in given.items() if name not in _ORIGINS}
    reference = given.get("configMapRef")
    if inputs.file and inputs.file.is_dir() and isinstance(reference, dict) and "key" in reference:
        source.setdefault("entry", reference["key"])
    return spec | inputs.fields | {"source": source | inputs.fields.get("source", {})}


def _run_of(schedule: dict[str, Any]) -> Any:
    with suppress(KeyError, TypeError):
        return schedule["spec"]["template"]["spec"]
    return None


def _read_spec(path: Path, *, may_be_bare: bool) -> dict[str, Any]:
    import yaml

    try:
        documents = [one for one in yaml.safe_load_all(path.read_bytes()) if isinstance(one, dict)]
    except yaml.YAMLError as error:
        raise ConversionError(Reason.INVALID_SPEC, f"{path} is not valid YAML: {error}") from None
    specs = [document.get("spec") for document in documents if document.get("kind") == "PdfConversion"]
    if may_be_bare:
        specs = specs or [
            _run_of(document) for document in documents if document.get("kind") == "PdfSchedule"
        ]
    if may_be_bare and not specs:
        specs = [document.get("spec", document) for document in documents if "kind" not in document]
    if len(specs) != 1 or not isinstance(specs[0], dict):
        wanted = "PdfConversion, or one spec" if may_be_bare else "PdfConversion with a spec"
        raise ConversionError(Reason.INVALID_SPEC, f"{path} must hold exactly one {wanted}")
    return specs[0]
