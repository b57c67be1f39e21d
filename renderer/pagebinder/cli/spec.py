"""Applies the options to a spec's fields, for `pagebinder convert` and `kubectl pdf convert` alike."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from typer import BadParameter

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.validation import choices_of, describe_faults, faults_by_path, field_at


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
            mended = _respelt(error)
            retried = (faults_by_path(error).keys() & texts.keys()) - mended.keys()
            values = {path: _yaml_value(texts.pop(path)) for path in retried}
            # A field that took the text and found it wrong has said why.
            wrong = {".".join(map(str, f["loc"])) for f in error.errors() if f["type"].startswith("string_")}
            mended |= {path: value for path, value in values.items() if path not in wrong or value is None}
            if not mended:
                message = describe_faults(error, model=ConversionSpec)
                raise ConversionError(Reason.INVALID_SPEC, message) from None
        for path, value in mended.items():
            _assign(fields, path, value)


def _respelt(error: ValidationError) -> dict[str, Any]:
    """Finds, by their paths, the choices that differ from a wrong value only in case."""
    found = {}
    for fault in error.errors():
        if fault["type"] == "literal_error" and (field := field_at(ConversionSpec, fault["loc"])):
            for choice in choices_of(field.annotation):
                if isinstance(fault["input"], str) and choice.lower() == fault["input"].lower():
                    found[".".join(map(str, fault["loc"]))] = choice
    return found


def _yaml_value(text: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return text


def _assign(fields: dict[str, Any], path: str, value: Any) -> None:
    holder: Any = fields
    *parents, name = path.split(".")
    for parent, following in zip(parents, [*parents, name][1:], strict=True):
        key = _key(holder, parent, path)
        inner = holder[key] if isinstance(holder, list) else holder.get(key)
        inner = _yaml_value(inner) if isinstance(inner, str) else inner
        if not isinstance(inner, dict | list):
            inner = [] if following.isdecimal() else {}
        holder[key] = inner
        holder = inner
    holder[_key(holder, name, path)] = value


def _key(holder: Any, step: str, path: str) -> Any:
    """Gives a step of a path as a list or a mapping takes it. The index after a list's last adds an item."""
    if not isinstance(holder, list):
        return step
    if not step.isdecimal() or int(step) > len(holder):
        raise BadParameter(f"--set {path}: {step} must be an index from 0 to {len(holder)}")
    if int(step) == len(holder):
        holder.append(None)
    return int(step)


def pair(argument: str, form: str) -> tuple[str, str]:
    name, sign, value = argument.partition("=")
    if not name or not sign:
        raise BadParameter(f"expected {form}")
    return name, value
