"""Turns the command line into the request that a PdfConversion would make."""

import os
from datetime import date
from pathlib import Path

from typer import BadParameter

from pagebinder.cli.inputs import read_inputs
from pagebinder.cli.options import Options
from pagebinder.cli.spec import build_spec, pair
from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.passwords import OWNER_KEY, USER_KEY
from pagebinder.contract.steps import Request, Secret


def build_request(options: Options, scratch: Path) -> Request:
    inputs = read_inputs(
        options.sources,
        scratch,
        spec_file=options.spec_file,
        root=options.root,
        select=options.select,
        follow=options.follow,
        data=options.data,
    )
    spec = build_spec(
        inputs.fields,
        options.assignments,
        engine=options.engine,
        toc=options.toc,
        page_numbers=options.page_numbers,
        strict=options.strict,
        css=options.css,
        encrypt=options.encrypt,
    )
    if spec.source.config_map_ref or spec.source.s3:
        message = (
            "source.configMapRef and source.s3 need a cluster: give the files as INPUT, and this after --spec"
        )
        raise ConversionError(Reason.INVALID_SPEC, message)
    secrets = dict(map(_secret, options.secrets))
    if (named := spec.pdf.encryption and spec.pdf.encryption.secret_ref) and named.name not in secrets:
        secrets[named.name] = _passwords_from_environment(named.name)
    return Request(
        spec,
        date.today(),
        inputs.file,
        inputs.root,
        secrets=secrets,
        has_private_files=inputs.has_private_files,
        readable=inputs.readable,
        data_file=inputs.data_file,
    )


def _passwords_from_environment(name: str) -> Secret:
    user, owner = (os.environ.get(f"PAGEBINDER_{whose}_PASSWORD", "") for whose in ("USER", "OWNER"))
    if not user:
        message = (
            "encryption needs a password: set PAGEBINDER_USER_PASSWORD, "
            f"or give --secret {name}=DIR with the file DIR/{USER_KEY}"
        )
        raise ConversionError(Reason.REFERENCE_NOT_FOUND, message)
    return Secret({USER_KEY: user, OWNER_KEY: owner})


def _secret(argument: str) -> tuple[str, Secret]:
    name, folder = pair(argument, "--secret NAME=DIR")
    if not Path(folder).is_dir():
        raise BadParameter(f"--secret {name}: {folder} is not a folder")
    files = (path for path in Path(folder).iterdir() if path.is_file() and not path.name.startswith("."))
    # An editor or `echo` ends the file with a newline that is no part of the value.
    try:
        return name, Secret(
            {path.name: path.read_text(encoding="utf-8-sig").rstrip("\r\n") for path in files}
        )
    except UnicodeDecodeError:
        raise BadParameter(f"--secret {name}: a file in {folder} is not UTF-8 text") from None
