"""Who may read a conversion's PDF: whoever made the conversion or may change it.

They could have the PDF sent to them anyway, through `notify` or `output`. Viewing is not enough.

The API server's proxy does not say whose request it passes on. So `kubectl pdf` proves its right with a
pass: it writes the hash of a random key and the time into an annotation, and shows the key. The HTTP API
hands on its caller's token instead.
"""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from pagebinder_operator.kube.client import Kube
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.resources import names
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.web.problems import ProblemError, Refusal

PASS_HEADER = "Pagebinder-Pass"
PASS_PREFIX = f"pass.{names.GROUP}/"
PASS_LIFE = timedelta(minutes=10)
_BEARER = re.compile(r"bearer +([!-~]+)", re.IGNORECASE)


def pass_annotation(key: str) -> str:
    return PASS_PREFIX + hashlib.sha256(key.encode(errors="replace")).hexdigest()[:48]


def pass_holds(conversion: Conversion, annotation: str, now: datetime) -> bool:
    """Whether a pass is on the conversion and has not run out.

    It lasts PASS_LIFE from the time in it. Whoever may only create a conversion cannot renew theirs, so
    until the spec is edited a pass also lasts that long past the end of the run.
    """
    written = conversion.metadata.get("annotations", {}).get(annotation)
    if written is None:
        return False
    if conversion.generation == 1:
        ended = conversion.status.completion_time
        if not ended or _is_near(ended, now):
            return True
    return _is_near(written, now)


def _is_near(time: str, now: datetime) -> bool:
    try:
        return abs(now - datetime.fromisoformat(time)) <= PASS_LIFE
    except (ValueError, TypeError):
        return False


@dataclass(frozen=True)
class Caller:
    """The owner of a bearer token. `kube` has their rights."""

    kube: Kube
    name: str
    # Tells them from a later account of the same name.
    fingerprint: str

    @classmethod
    async def of(cls, kube: Kube, authorization: str) -> Self:
        if not (bearer := _BEARER.fullmatch(authorization)):
            raise ProblemError(Refusal.UNAUTHORIZED, "send a Kubernetes token as Authorization: Bearer TOKEN")
        kube = kube.with_token(bearer[1])
        review = await kube.request(
            "POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {"kind": "SelfSubjectReview"}
        )
        user = review["status"]["userInfo"]
        return cls(kube, user["username"], names.digest(user["username"], user.get("uid"), length=48))

    @property
    def default_namespace(self) -> str:
        """A service account's own namespace, and `default` for anyone else."""
        return self.name.split(":")[2] if self.name.startswith("system:serviceaccount:") else "default"

    async def require(self, verb: str, namespace: str, name: str = "", purpose: str = "") -> None:
        what = {"group": names.GROUP, "resource": CONVERSIONS.plural, "namespace": namespace, "name": name}
        review = {"spec": {"resourceAttributes": what | {"verb": verb}}}
        path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
        if not (await self.kube.request("POST", path, review))["status"]["allowed"]:
            message = f"{self.name} may not {verb} pdfconversions in the namespace {namespace}{purpose}"
            raise ProblemError(Refusal.FORBIDDEN, message)

    async def conversion(self, namespace: str, name: str) -> Conversion:
        if body := await self.kube.get(CONVERSIONS, namespace, name):
            return Conversion(body)
        raise ProblemError(Refusal.NOT_FOUND, f"there is no job {name} in the namespace {namespace}")

    async def require_files_of(self, conversion: Conversion) -> None:
        """Raises Forbidden unless the caller made the conversion or may change it."""
        if conversion.metadata.get("annotations", {}).get(names.CREATOR_ANNOTATION) != self.fingerprint:
            await self.require("patch", *conversion.key, ", which reading someone else's PDF takes")
