"""Turns INPUT and the options into a spec, for `pagebinder convert` and `kubectl pdf convert` alike."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from typer import BadParameter

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.validation import describe_faults, faults_by_path
from pagebinder.network import urls

_MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")


def read_input(source: str, scratch: Path) -> tuple[dict[str, Any], Path | None, Path | None]:
    """Reads INPUT into the spec's fields and, for a local document, its file and its assets' folder."""
    file = root = None
    if "://" in source and not Path(source).exists():
        fields: dict[str, Any] = {"source": {"url": source}}
    elif source == "-":
        fields, file, root = {"source": {"html": ""}}, scratch / "standard input", Path.cwd()
        with file.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
    elif not (path := Path(source)).is_file():
        raise ConversionError(Reason.SOURCE_UNREACHABLE, f"{urls.scrubbed(source)} is not a file")
    elif path.suffix.lower() in _MANIFEST_SUFFIXES:
        fields = _manifest_spec(path)
    else:
        fields, file, root = {"source": {"html": ""}}, path, path.parent
    return fields, file, root


def _manifest_spec(path: Path) -> dict[str, Any]:
    import yaml

    try:
        documents = list(yaml.safe_load_all(path.read_bytes()))
    except yaml.YAMLError as error:
        raise ConversionError(Reason.INVALID_SPEC, f"{path} is not valid YAML: {error}") from None
    specs = [d.get("spec") for d in documents if isinstance(d, dict) and d.get("kind") == "PdfConversion"]
    if len(specs) != 1 or not isinstance(specs[0], dict):
        raise ConversionError(Reason.INVALID_SPEC, f"{path} must hold exactly one PdfConversion with a spec")
    return specs[0]


def build_spec(
    fields: dict[str, Any],
    assignments: Sequence[str],
    *,
    engine: str | None,
    toc: bool,
    page_numbers: bool,
    strict: bool,
    css: Path | None,
    encrypt: bool = False,
) -> ConversionSpec:
    if engine:
        fields["engine"] = engine
    if toc:
        fields.setdefault("toc", {})
    if page_numbers:
        fields["pageNumbers"] = True
    if strict:
        fields["failOn"] = ["All"]
    if encrypt:
        _assign(fields, "pdf.encryption.secretRef.name", "passwords")
    if css:
        from tinycss2.bytes import decode_stylesheet_bytes

        fields["css"] = f"{fields.get('css') or ''}\n{decode_stylesheet_bytes(css.read_bytes())[0]}"
    return _validated(fields, assignments)


def _validated(fields: dict[str, Any], assignments: Sequence[str]) -> ConversionSpec:
    """Applies the `--set` values and validates the spec.

    A value is text if the field takes that, and YAML otherwise: `{page}` and `2027` can both be text.
    """
    texts = dict(pair(assignment, "--set PATH=VALUE") for assignment in assignments)
    for path, text in texts.items():
        _assign(fields, path, text)
    while True:
        try:
            return ConversionSpec.model_validate(fields)
        except ValidationError as error:
            if not (retried := faults_by_path(error).keys() & texts.keys()):
                raise ConversionError(Reason.INVALID_SPEC, describe_faults(error)) from None
        for path in retried:
            _assign(fields, path, _yaml_value(texts.pop(path)))


def _yaml_value(text: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return text


def _assign(fields: dict[str, Any], path: str, value: Any) -> None:
    *parents, name = path.split(".")
    for parent in parents:
        if isinstance(fields.get(parent), str):
            fields[parent] = _yaml_value(fields[parent])
        if not isinstance(fields.get(parent), dict):
            fields[parent] = {}
        fields = fields[parent]
    fields[name] = value


def pair(argument: str, form: str) -> tuple[str, str]:
    name, sign, value = argument.partition("=")
    if not name or not sign:
        raise BadParameter(f"expected {form}")
    return name, value
