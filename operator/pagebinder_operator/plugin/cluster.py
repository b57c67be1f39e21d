"""What the plugin does in a cluster, all through the API server."""

import asyncio
import hashlib
import secrets
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from pagebinder.cli.folder import unpack_into
from pagebinder.cli.output import check_kind, replacing
from pagebinder.cli.progress import progress
from pagebinder.contract.errors import Reason
from pagebinder.contract.status import Progress, Status, stamp
from pagebinder_operator.kube.client import ApiError, Kube
from pagebinder_operator.kube.kinds import CONVERSIONS, SERVICES, Kind
from pagebinder_operator.relay.access import PASS_HEADER, PASS_PREFIX, pass_annotation, pass_holds
from pagebinder_operator.relay.client import Document, RelayClient, result_of
from pagebinder_operator.resources.base import Json
from pagebinder_operator.resources.conversion import UPLOAD_AWAITED, Conversion
from pagebinder_operator.runtime.ticking import ticking
from pagebinder_operator.web.problems import ProblemError, Refusal

SHORTEST_PAUSE, LONGEST_PAUSE = 0.1, 2
# How long the API server may be away, and how long the operator may take to notice a new conversion.
OUTAGE_SECONDS, UNNOTICED_SECONDS = 60, 15
PASS_MARGIN = timedelta(minutes=2)
# These change during a run too, but would only repeat the line that is shown.
_NOT_PROGRESS = {"engine", "engine_reason", "cuts", "notes", "start_time", "warnings", "warning_count"}


class Cluster:
    def __init__(self, kube: Kube, namespace: str) -> None:
        self.kube = kube
        self.namespace = namespace
        # Whether progress goes unsaid.
        self.is_quiet = False
        self._key = secrets.token_hex(32)
        self._pass = pass_annotation(self._key)

    async def read(self, kind: Kind, name: str) -> Json:
        if body := await self.kube.get(kind, self.namespace, name):
            return body
        message = f"{kind.plural} has no {name} in the namespace {self.namespace}"
        raise ProblemError(Refusal.NOT_FOUND, message)

    async def create(self, manifest: Json, *, with_pass: bool) -> Conversion:
        if with_pass:
            manifest["metadata"].setdefault("annotations", {})[self._pass] = stamp(self.kube.answered_at)
        return Conversion(await self.kube.request("POST", CONVERSIONS.path(self.namespace), manifest))

    async def take_pass(self, name: str) -> None:
        """Writes this process's pass, and removes those that others left behind and that have run out."""
        conversion, now = Conversion(await self.read(CONVERSIONS, name)), self.kube.answered_at
        spent: dict[str, str | None] = {
            annotation: None
            for annotation in conversion.metadata.get("annotations", {})
            if annotation.startswith(PASS_PREFIX) and not pass_holds(conversion, annotation, now)
        }
        try:
            await self._annotate(name, spent | {self._pass: stamp(now)})
        except ApiError as error:
            if not error.is_forbidden:
                raise
            message = f"reading a PDF takes the right to patch its conversion, and {error}"
            raise ProblemError(Refusal.FORBIDDEN, message) from None

    async def drop_pass(self, name: str) -> None:
        await self._annotate(name, {self._pass: None})

    async def _renew_pass(self, conversion: Conversion) -> None:
        """Writes the pass anew if it ran out during the wait, or is about to."""
        soon = self.kube.answered_at + PASS_MARGIN
        if not pass_holds(conversion, self._pass, soon):
            # If that is refused, the operator will say so should the pass be no good.
            with suppress(ApiError):
                await self._annotate(conversion.name, {self._pass: stamp(self.kube.answered_at)})

    async def _annotate(self, name: str, annotations: dict[str, str | None]) -> None:
        await self.kube.patch(CONVERSIONS, self.namespace, name, {"metadata": {"annotations": annotations}})

    async def upload(self, name: str, document: Document) -> None:
        conversion = await self._until(name, lambda one: bool(one.status.relay))
        # If it has failed already, as for its size, the wait that follows says why.
        if not conversion.finished:
            async with _showing(document, "uploaded", is_quiet=self.is_quiet):
                await self._relay(conversion).upload(conversion, document)

    async def wait(self, name: str) -> Conversion:
        with progress(is_quiet=self.is_quiet) as show:
            shown = None

            def look(conversion: Conversion) -> bool:
                nonlocal shown
                status = conversion.status
                standing = status.model_dump(include=set(Status.model_fields) - _NOT_PROGRESS)
                if status.observed_generation == conversion.generation and standing != shown:
                    shown = standing
                    show(status)
                return conversion.has_verdict

            return await self._until(name, look)

    async def download(self, conversion: Conversion, output: Path) -> None:
        result = result_of(conversion)
        check_kind(output, conversion.delivery)
        await self._renew_pass(conversion)
        if conversion.delivery == "Files":
            with NamedTemporaryFile(prefix=".pagebinder-", dir=output.resolve().parent) as parcel:
                await self._receive(
                    conversion, parcel.file, f"the download broke off, so {output} was not written"
                )
                unpack_into(output, Path(parcel.name), result)
            return
        damaged = f"the download does not have the checksum of status.result, so {output} was not written"
        with replacing(output) as draft, draft.open("wb") as file:
            if await self._receive(conversion, file, damaged) != result.sha256:
                raise ProblemError(Reason.STORAGE_UNAVAILABLE, damaged)

    async def _receive(self, conversion: Conversion, file: IO[bytes], failure: str) -> str:
        """Writes the result to a file, and returns its checksum."""
        checksum = hashlib.sha256()
        try:
            async with (
                _showing(file, "downloaded", is_quiet=self.is_quiet),
                self._relay(conversion).download(conversion) as blocks,
            ):
                async for block in blocks:
                    checksum.update(block)
                    file.write(block)
        except ApiError as error:
            raise ProblemError(Reason.STORAGE_UNAVAILABLE, f"{failure}: {error}") from None
        file.flush()
        return checksum.hexdigest()

    async def _until(self, name: str, is_reached: Callable[[Conversion], bool]) -> Conversion:
        """Waits until a conversion has reached a state. It polls, so it takes only the right to get."""
        start = answered = time.monotonic()
        told = set()
        while True:
            try:
                conversion = Conversion(await self.read(CONVERSIONS, name))
            except ApiError as error:
                if not error.is_transient or time.monotonic() - answered > OUTAGE_SECONDS:
                    raise
            else:
                answered = time.monotonic()
                if is_reached(conversion):
                    return conversion
                obstacle = _obstacle(conversion, answered - start)
                if obstacle and obstacle not in told and not self.is_quiet:
                    told.add(obstacle)
                    print(f"waiting: {obstacle}", file=sys.stderr)
            await asyncio.sleep(min(max((time.monotonic() - start) / 30, SHORTEST_PAUSE), LONGEST_PAUSE))

    def _relay(self, conversion: Conversion) -> RelayClient:
        namespace, _, service = (conversion.status.relay or "").partition("/")
        proxy = SERVICES.path(namespace, f"{service}:relay/proxy")

        def ask(method: str, path: str, data: Document | None) -> Any:
            return self.kube.stream(method, proxy + path, headers={PASS_HEADER: self._key}, data=data)

        return RelayClient(ask)


@asynccontextmanager
async def _showing(file: IO[bytes], verb: str, *, is_quiet: bool) -> AsyncIterator[None]:
    """Shows how much of a file has been read or written, if that takes long."""
    with progress(is_quiet=is_quiet) as show:

        async def show_position() -> None:
            # The HTTP client closes a file once it has sent it.
            activity = "waiting for the store" if file.closed else f"{file.tell() // 10**6:,} MB {verb}"
            show(Status(progress=Progress(activity=activity, update_time=stamp(datetime.now(UTC)))))

        async with ticking(show_position):
            yield


def _obstacle(conversion: Conversion, waited: float) -> str | None:
    """What to tell the user that the conversion waits for, if that is anything out of the ordinary."""
    status = conversion.status
    if status.observed_generation != conversion.generation:
        if waited > UNNOTICED_SECONDS:
            return "no operator has taken it up: is one running for this namespace?"
        return None
    ready = next(one for one in status.conditions if one.type == "Ready")
    # In the status, only the message tells an awaited upload from a missing Secret.
    if ready.reason == status.phase or ready.message == UPLOAD_AWAITED:
        return None
    return f"{ready.reason}: {ready.message}"
