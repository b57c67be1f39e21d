"""The headers that only the source's origin may see."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.base import ObjectName
from pagebinder.contract.steps import Request
from pagebinder.network import urls


@dataclass(frozen=True)
class Credentials:
    origin: str | None = None
    headers: dict[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, request: Request) -> "Credentials":
        source = request.spec.source
        fetched = source.url if request.file is None else None
        return cls.at(request, fetched or source.base_url or "", source.headers_secret_ref, "source")

    @classmethod
    def at(cls, request: Request, address: str, secret: ObjectName | None, field: str) -> "Credentials":
        """Gives those for an address, from its own login and the Secret that this field of the spec names."""
        origin = urls.origin(address)
        headers = {}
        if (parts := urlsplit(address)).username:
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            headers["authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        if secret:
            headers |= _from_secret(request, secret.name, origin, field)
        return cls(origin, headers)

    def headers_for(self, url: str) -> dict[str, str]:
        return self.headers if urls.origin(url) == self.origin else {}

    def scrubbed(self, text: str) -> str:
        """Removes the headers' values from text that the document wrote, since a server may echo them."""
        for value in self.headers.values():
            for secret in (value, *re.findall(r"[^\s;=,]{8,}", value)):
                text = text.replace(secret, "…") if secret else text
        return urls.scrubbed(text)


def _from_secret(request: Request, name: str, origin: str | None, field: str) -> dict[str, str]:
    if origin in (None, urls.LOCAL_ORIGIN):
        raise ConversionError(
            Reason.INVALID_SPEC, f"{field}.headersSecretRef needs {field}.url or source.baseUrl as its origin"
        )
    if (secret := request.secrets.get(name)) is None:
        raise ConversionError(
            Reason.REFERENCE_NOT_FOUND,
            f"the Secret {name} of {field}.headersSecretRef was not found; "
            f"on the command line, pass --secret {name}=DIR",
        )
    if secret.origins is not None and origin not in map(urls.origin, secret.origins):
        raise ConversionError(
            Reason.SECRET_NOT_ALLOWED,
            f"the Secret {name} may not be sent to {origin}: "
            "add that to its annotation pagebinder.dev/origins",
        )
    # A value made with `echo` or an editor ends in a newline, and Notepad's may start with a BOM.
    headers = {key.lower(): value.removeprefix("\ufeff").strip() for key, value in secret.values.items()}
    for key, value in headers.items():
        if not re.fullmatch(r"[\w.-]+", key, re.ASCII) or not value.isprintable():
            raise ConversionError(
                Reason.INVALID_SPEC,
                f"the key {key!r} of the Secret {name} is not a header: it needs a plain name and one line",
            )
    return headers
