"""The names that the operator gives to things in the cluster."""

import hashlib
import json

GROUP = "pagebinder.dev"
API_VERSION = f"{GROUP}/v1alpha1"
KIND = "PdfConversion"
SCHEDULE_KIND = "PdfSchedule"

FINALIZER = f"{GROUP}/clean-up"
# On Jobs and their pods.
STAGE_LABEL = f"{GROUP}/stage"
CONVERSION_LABEL = f"{GROUP}/conversion"
ATTEMPT_ANNOTATION = f"{GROUP}/attempt"
# On the Secrets that a conversion may name.
ALLOW_LABEL = f"{GROUP}/allow"
ORIGINS_ANNOTATION = f"{GROUP}/origins"
# On a schedule's runs.
SCHEDULE_LABEL = f"{GROUP}/schedule"
TICK_ANNOTATION = f"{GROUP}/tick"
# On a conversion made through the HTTP API: a hash of who asked for it.
CREATOR_ANNOTATION = f"{GROUP}/creator"

# The operator's Service names this port `relay`.
RELAY_PORT = 8081

MAX_NAME = 63


def digest(*parts: object, length: int = 8) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:length]


def shortened(name: str, length: int = MAX_NAME) -> str:
    """Cuts a name, which may have 253 characters, to fit a Job's name or a label's value."""
    return name[:length].rstrip(".-")
