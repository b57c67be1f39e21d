"""Turns the command line into the request that a PdfConversion would make."""

import os
import shutil
import sys
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from typer import BadParameter

from pagebinder.assemble.passwords import OWNER_KEY, USER_KEY
from pagebinder.cli.options import Options
from pagebinder.errors import ConversionError, Reason
from pagebinder.source import urls
from pagebinder.spec import ConversionSpec
from pagebinder.steps import Request, Secret

_MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")


def build_request(options: Options, scratch: Path) -> Request:
    file = root = None
    if "://" in options.source and not Path(options.source).exists():
        fields: dict[str, Any] = {"source": {"url": options.source}}
    elif options.source == "-":
        fields, file, root = {"source": {"html": ""}}, scratch / "standard input", Path.cwd()
        with file.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
    elif not (path := Path(options.source)).is_file():
        raise ConversionError(Reason.SOURCE_UNREACHABLE, f"{urls.scrubbed(options.source)} is not a file")
    elif path.suffix.lower() in _MANIFEST_SUFFIXES:
        fields = _manifest_spec(path)
    else:
        fields, file, root = {"source": {"html": ""}}, path, path.parent
    spec = _validated(_with_flags(fields, options), options.fields)
    if spec.source.config_map_ref or spec.source.s3:
        message = "source.configMapRef and source.s3 need a cluster: give the file itself as INPUT"
        raise ConversionError(Reason.INVALID_SPEC, message)
    secrets = dict(map(_secret, options.secrets))
    if spec.pdf.encryption and (name := spec.pdf.encryption.secret_ref.name) not in secrets:
        secrets[name] = _passwords_from_environment(name)
    return Request(spec, date.today(), file, options.root or root, secrets=secrets)


def _passwords_from_environment(name: str) -> Secret:
    user, owner = (os.environ.get(f"PAGEBINDER_{whose}_PASSWORD", "") for whose in ("USER", "OWNER"))
    if not user:
        message = (
            "encryption needs a password: set PAGEBINDER_USER_PASSWORD, "
            f"or give --secret {name}=DIR with the file DIR/{USER_KEY}"
        )
        raise ConversionError(Reason.REFERENCE_NOT_FOUND, message)
    return Secret({USER_KEY: user, OWNER_KEY: owner})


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


def _with_flags(fields: dict[str, Any], options: Options) -> dict[str, Any]:
    if options.engine:
        fields["engine"] = options.engine
    if options.toc:
        fields.setdefault("toc", {})
    if options.page_numbers:
        fields["pageNumbers"] = True
    if options.strict:
        fields["failOn"] = ["All"]
    if options.encrypt:
        _assign(fields, "pdf.encryption.secretRef.name", "passwords")
    if options.css:
        from tinycss2.bytes import decode_stylesheet_bytes

        fields["css"] = f"{fields.get('css') or ''}\n{decode_stylesheet_bytes(options.css.read_bytes())[0]}"
    return fields


def _validated(fields: dict[str, Any], assignments: list[str]) -> ConversionSpec:
    """A value is text if the field takes that, and YAML otherwise: `{page}` and `2027` can both be text."""
    texts = dict(_pair(assignment, "--set PATH=VALUE") for assignment in assignments)
    for path, text in texts.items():
        _assign(fields, path, text)
    while True:
        try:
            return ConversionSpec.model_validate(fields)
        except ValidationError as error:
            faults = {".".join(map(str, fault["loc"])): fault["msg"] for fault in error.errors()}
        if not (retried := faults.keys() & texts.keys()):
            break
        for path in retried:
            _assign(fields, path, _yaml_value(texts.pop(path)))
    message = "; ".join(f"{path}: {text.removeprefix('Value error, ')}" for path, text in faults.items())
    raise ConversionError(Reason.INVALID_SPEC, message)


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


def _secret(argument: str) -> tuple[str, Secret]:
    name, folder = _pair(argument, "--secret NAME=DIR")
    if not Path(folder).is_dir():
        raise BadParameter(f"--secret {name}: {folder} is not a folder")
    files = (path for path in Path(folder).iterdir() if path.is_file() and not path.name.startswith("."))
    # An editor or `echo` ends the file with a newline that is no part of the value.
    return name, Secret({path.name: path.read_text(encoding="utf-8-sig").rstrip("\r\n") for path in files})


def _pair(argument: str, form: str) -> tuple[str, str]:
    name, sign, value = argument.partition("=")
    if not name or not sign:
        raise BadParameter(f"expected {form}")
    return name, value
