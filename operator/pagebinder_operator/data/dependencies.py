"""The ConfigMaps, Secrets and stores that a spec names, and the rules for using them."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.margin_texts import refuse_misspellings
from pagebinder.contract.spec.base import ObjectName
from pagebinder.contract.spec.location import Location
from pagebinder.contract.spec.source import Upload
from pagebinder.contract.steps import Secret
from pagebinder.network.client import guarded_client
from pagebinder.network.urls import origin, resolve
from pagebinder_operator.jobs.task import Stage
from pagebinder_operator.kube.kinds import CONFIG_MAPS, SECRETS, Kind
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json, after
from pagebinder_operator.resources.conversion import UPLOAD_AWAITED, Conversion
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.store.buckets import Bucket
from pagebinder_operator.store.credentials import KEY_NAMES, static_keys
from pagebinder_operator.store.transfer import largest_source

# `kubectl create secret` cannot set labels, so a Secret that was waited for gets this long to have them.
LABELLING_SECONDS = 30


class UploadAwaitedError(ConversionError):
    """The document of `spec.source.upload` is not in the store yet."""


class Place(NamedTuple):
    bucket: Bucket
    key: str


class Dependencies:
    def __init__(self, context: Context, conversion: Conversion) -> None:
        self._context = context
        self._conversion = conversion

    async def check(self) -> None:
        """Checks that all of them can be used. What may yet arrive is a transient ReferenceNotFound."""
        spec = self._conversion.spec
        refuse_misspellings(spec)
        await self._check_own_store()
        await self.files()
        await self.secrets("plan")
        if spec.source.s3:
            async with self.place(spec.source.s3, "spec.source.s3"):
                pass
        if spec.data and spec.data.s3:
            async with self.place(spec.data.s3, "spec.data.s3"):
                pass
        if spec.source.upload:
            key = self.upload_key(spec.source.upload)
            if await asyncio.to_thread(self._context.store.metadata, key) is None:
                raise UploadAwaitedError(Reason.REFERENCE_NOT_FOUND, UPLOAD_AWAITED, transient=True)

    async def _check_own_store(self) -> None:
        """Raises what the trial of the operator's store has found, so that no pod is started in vain."""
        store = self._context.store
        if self._conversion.is_encrypted and (not store.findings or store.findings.keeps_deleted):
            # Its chunks lie in the store unencrypted, so it must be sure that they can be erased.
            await asyncio.to_thread(store.look_again)
            if store.findings and (cause := store.findings.keeps_deleted):
                message = f"spec.pdf.encryption would leave unencrypted pages behind, because {cause}"
                raise ConversionError(Reason.STORAGE_UNAVAILABLE, message)
        if store.findings and store.findings.unfit:
            raise ConversionError(Reason.STORAGE_UNAVAILABLE, store.findings.unfit, transient=True)

    def upload_key(self, upload: Upload) -> str:
        if upload.bytes > (limit := largest_source(self._context.settings)).value:
            raise ConversionError(Reason.SOURCE_TOO_LARGE, f"{upload.name} is larger than {limit}")
        return self._context.scratch.upload_key(self._conversion, upload.sha256)

    async def files(self) -> dict[str, bytes]:
        """Reads the keys of the source's ConfigMap, if it has one."""
        if not (reference := self._conversion.spec.source.config_map_ref):
            return {}
        body = await self._get(CONFIG_MAPS, "ConfigMap", reference, "spec.source.configMapRef")
        files = {name: text.encode() for name, text in body.get("data", {}).items()}
        files |= {name: b64decode(text) for name, text in body.get("binaryData", {}).items()}
        if reference.key not in files and self._conversion.spec.prints_source:
            message = (
                f"the ConfigMap {reference.name} has no key {reference.key}: "
                f"set spec.source.configMapRef.key to one of {', '.join(sorted(files)[:10]) or 'its keys'}"
            )
            raise ConversionError(Reason.REFERENCE_NOT_FOUND, message, transient=True)
        return files

    async def secrets(self, stage: Stage) -> dict[str, Secret]:
        """Reads the Secrets whose values the stage's pod needs."""
        spec = self._conversion.spec
        source, encryption = spec.source, spec.pdf.encryption
        secrets = {}
        if stage == "plan" and (headers := source.headers_secret_ref):
            url = source.url or source.base_url
            secrets[headers.name] = await self.secret(headers, "spec.source.headersSecretRef", url)
        if stage == "plan" and spec.data and (headers := spec.data.headers_secret_ref):
            url = resolve(source.base_url or source.url or "", spec.data.url or "")
            secrets[headers.name] = await self.secret(headers, "spec.data.headersSecretRef", url)
        # A record's own file is encrypted where it is rendered.
        if (
            encryption
            and (passwords := encryption.secret_ref)
            and not (stage == "render" and spec.has_plain_chunks)
        ):
            secrets[passwords.name] = await self.secret(passwords, "spec.pdf.encryption.secretRef", None)
        return secrets

    @asynccontextmanager
    async def place(self, location: Location, field: str) -> AsyncIterator[Place]:
        """Opens the bucket of a location, and yields it with the full key."""
        namespace = self._conversion.namespace
        if not (location.endpoint and location.bucket and location.key and location.secret_ref):
            yield Place(self._context.store, f"{namespace}/{location.path}")
            return
        secret = await self.secret(location.secret_ref, f"{field}.secretRef", location.endpoint)
        if missing := [name for name in KEY_NAMES if not secret.values.get(name, "").strip()]:
            message = f"the Secret {location.secret_ref.name} of {field}.secretRef has no key {missing[0]}"
            raise ConversionError(Reason.REFERENCE_NOT_FOUND, message, transient=True)
        with guarded_client(self._context.settings.for_namespace(namespace)) as http:
            try:
                bucket = Bucket(
                    location.endpoint, location.bucket, location.region, static_keys(secret.values), http
                )
            except (ValueError, httpx.InvalidURL) as error:
                raise ConversionError(Reason.INVALID_SPEC, f"{field}: {error}") from None
            yield Place(bucket, location.key)

    async def secret(self, reference: ObjectName, field: str, url: str | None) -> Secret:
        """Reads a Secret, if its label allows its use and its annotation allows sending it to `url`."""
        body = await self._get(SECRETS, "Secret", reference, field)
        metadata = body["metadata"]
        origins = metadata.get("annotations", {}).get(names.ORIGINS_ANNOTATION, "").replace(",", " ").split()
        if metadata.get("labels", {}).get(names.ALLOW_LABEL) != "true":
            fault = f'may not be used: give it the label {names.ALLOW_LABEL}: "true"'
        elif url and (not origin(url) or origin(url) not in map(origin, origins)):
            fault = f"may not be sent to {origin(url)}: add that to its annotation {names.ORIGINS_ANNOTATION}"
        else:
            data = body.get("data", {}).items()
            return Secret({name: b64decode(text).decode(errors="replace") for name, text in data}, origins)
        run = self._conversion.status.run
        is_new = self._context.clock.now() < after(metadata["creationTimestamp"], LABELLING_SECONDS)
        message = f"the Secret {reference.name} of {field} {fault}"
        was_awaited = run is not None and run.waiting_since is not None
        raise ConversionError(Reason.SECRET_NOT_ALLOWED, message, transient=was_awaited and is_new)

    async def _get(self, kind: Kind, noun: str, reference: ObjectName, field: str) -> Json:
        namespace = self._conversion.namespace
        if body := await self._context.kube.get(kind, namespace, reference.name):
            return body
        message = f"the {noun} {reference.name} of {field} does not exist in the namespace {namespace}"
        raise ConversionError(Reason.REFERENCE_NOT_FOUND, message, transient=True)
