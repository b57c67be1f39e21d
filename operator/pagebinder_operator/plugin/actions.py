"""What each command does, once it has a cluster. Each returns the conversion that it waited for."""

import re
import secrets
import sys
import zipfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from typer import BadParameter

from pagebinder.cli.inputs import Inputs
from pagebinder.cli.output import STANDARD_OUTPUT
from pagebinder.contract.settings import Settings
from pagebinder.contract.spec import ConversionSpec
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import CONVERSIONS, SCHEDULES
from pagebinder_operator.plugin.cluster import Cluster
from pagebinder_operator.relay.client import for_round_trip, with_upload
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import as_json
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.resources.schedule import Schedule

ABANDONED_SECONDS = 3600


async def get(cluster: Cluster, name: str, output: Path) -> Conversion:
    # The pass comes first, so that someone who may not have the PDF does not wait for it.
    await cluster.take_pass(name)
    try:
        return await _fetch(cluster, name, output)
    finally:
        with suppress(ApiError):
            await cluster.drop_pass(name)


async def rerun(cluster: Cluster, name: str, output: Path | None) -> Conversion | None:
    await cluster.read(CONVERSIONS, name)
    revision = datetime.now(UTC).isoformat(timespec="milliseconds")
    await cluster.kube.patch(CONVERSIONS, cluster.namespace, name, {"spec": {"revision": revision}})
    return await _announce(cluster, name, output)


async def run(cluster: Cluster, name: str, at: datetime | None, output: Path | None) -> Conversion | None:
    schedule = Schedule(await cluster.read(SCHEDULES, name))
    at = at or datetime.now(UTC)
    tick = at.replace(tzinfo=at.tzinfo or schedule.ticks.zone).astimezone(UTC)
    conversion = await cluster.create(schedule.run(tick, secrets.token_hex(4)), with_pass=False)
    return await _announce(cluster, conversion.name, output)


async def convert(
    cluster: Cluster, spec: ConversionSpec, archive: Path | None, output: Path, *, keep: bool, private: bool
) -> Conversion:
    """Converts and downloads. `private` says that what a script reads from the archive must not leave."""
    name = f"{_label(output.stem)}-{secrets.token_hex(4)}"
    if archive:
        with archive.open("rb") as document:
            spec = with_upload(spec, f"{_label(archive.stem)}.zip", document)
        if private and spec.source.upload:
            spec.source.upload.private = True
    fields = as_json(spec) if keep else for_round_trip(spec, ABANDONED_SECONDS)
    stays = keep
    try:
        await cluster.create(Conversion.manifest({"name": name}, fields), with_pass=True)
        if keep:
            _print_name(name, output)
        if archive:
            with archive.open("rb") as document:
                await cluster.upload(name, document)
        conversion = await _fetch(cluster, name, output)
        # A call that is owed would go with the resource.
        stays = keep or spec.notify is not None
        return conversion
    finally:
        with suppress(ApiError):
            if stays:
                await cluster.drop_pass(name)
            else:
                await cluster.kube.delete(CONVERSIONS, cluster.namespace, name)


def pack(spec: ConversionSpec, inputs: Inputs, includes: list[Path], scratch: Path) -> Path | None:
    """Makes the zip to upload, if there are local files, and sets the spec's `entry` to go with it."""
    file, root = inputs.file, inputs.root
    if not file or not root or zipfile.is_zipfile(file):
        if inputs.data_file:
            raise BadParameter(
                "--data can send a file only with files or a folder: put it in the zip, and set data.url"
            )
        return file
    from pagebinder.source.files import Folder, folder_entry, visible_files
    from pagebinder.source.pack import Pack

    archive, extras = scratch / f"{file.stem}.zip", []
    for include in map(Path.resolve, includes):
        if not include.is_relative_to(root.resolve()):
            raise BadParameter(f"--include: {include} is not below {root.resolve()}; --root can widen that")
        extras += list(include.rglob("*")) if include.is_dir() else [include]
    if file.is_dir():
        # Several inputs only have a folder in common. One that was named is sent whole.
        if not inputs.readable and file.is_relative_to(root.resolve()):
            extras += visible_files(file)
        file = folder_entry(file, spec.source.entry, is_needed=spec.prints_source)
    packer = Pack(spec, Folder(root, inputs.readable), Settings.from_environment().limits)
    spec.source.entry = packer.write(file, extras, archive, inputs.data_file)
    return archive


async def _fetch(cluster: Cluster, name: str, output: Path) -> Conversion:
    conversion = await cluster.wait(name)
    if not conversion.status.error or conversion.status.has_delivered:
        await cluster.download(conversion, output)
    return conversion


async def _announce(cluster: Cluster, name: str, output: Path | None) -> Conversion | None:
    _print_name(name, output)
    return await get(cluster, name, output) if output else None


def _print_name(name: str, output: Path | None) -> None:
    """Prints a conversion's name as `kubectl -o name` does, to be handed to another command."""
    stream = sys.stderr if output == STANDARD_OUTPUT else sys.stdout
    print(f"{names.KIND.lower()}.{names.GROUP}/{name}", file=stream, flush=True)


def _label(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:30].rstrip("-") or "document"
