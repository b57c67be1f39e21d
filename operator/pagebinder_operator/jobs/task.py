"""What the operator hands to a pod, and what the pod hands back."""

from datetime import date
from typing import Literal

from pydantic import ConfigDict, Field

from pagebinder.contract.errors import Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import Model
from pagebinder.contract.steps import Secret

Stage = Literal["plan", "render", "merge"]

POD_SECRET_FOLDER = "/var/run/pagebinder"
POD_SECRET_FILE = "ticket.json"

# The objects in an attempt's folder in the store.
TASK = "task.json"
# The task's URLs, signed anew, one on each line.
LINKS = "links.txt"
FOLDER = "folder.zip"
OUTCOME = "outcome.json"
RESULT = "result.pdf"
DIAGNOSTICS = "diagnostics.zip"
UPLOADS = (FOLDER, OUTCOME, RESULT, DIAGNOSTICS)
# The folder, beside those of the attempts, in which each step has one object for its progress.
PROGRESS = "progress"

# Kubernetes cuts a termination message at 4,096 bytes.
MAX_FAILURE_BYTES = 4000
# 35 bytes each, which leaves room for the message. The next merge reports any others.
MAX_DAMAGED_CHUNKS = 80


class PodSecret(Model):
    """What a pod reads from its mounted Secret: all that must not rest in the store."""

    model_config = ConfigDict(hide_input_in_errors=True)

    conversion: str
    task_url: str
    environment: dict[str, str]
    secrets: dict[str, Secret] = Field(default_factory=dict)
    source_url: str | None = None
    """For a source in the user's own store."""
    data_url: str | None = None
    """For data in the user's own store."""


class Source(Model):
    """What `plan` starts from."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    spec: ConversionSpec
    today: date
    files: dict[str, bytes] = Field(default_factory=dict)
    """A ConfigMap's keys."""
    url: str | None = None
    """For an object in the operator's bucket."""
    data_url: str | None = None
    """For data in the operator's bucket."""


class Task(Model):
    """One step's inputs, and where its results go.

    It is kept in the store, because a document or the URLs of thousands of chunks would not fit in a
    Secret.
    """

    model_config = ConfigDict(hide_input_in_errors=True)

    stage: Stage
    cores: int
    uploads: dict[str, str]
    progress: str
    """Where to put how far it has come."""
    links: str | None = None
    """Where to find LINKS, if the keys that signed these URLs may end before the step does."""
    source: Source | None = None
    steps: list[str] = Field(default_factory=list)
    """The folder of the plan and, if there was one, of the latest merge."""
    chunks: dict[str, str] = Field(default_factory=dict)
    """For `merge`: each chunk's folder. For the `plan` of a batch: those that earlier runs have left."""
    key: str = ""
    """For `render`: the chunk."""
    shrink: int = 0


class Failure(Model):
    """The pod's termination message. It cannot go to the store, which may be what failed."""

    reason: Reason
    message: str
    transient: bool = False
    diagnostics: bool = False
    """Whether DIAGNOSTICS was uploaded."""
    damaged_chunks: list[str] = Field(default_factory=list, max_length=MAX_DAMAGED_CHUNKS)
    """Those that a merge could not use."""
    has_lost_step: bool = False
    """Whether the folder of the plan or of a merge is damaged or gone."""

    def bounded(self) -> str:
        """The failure as JSON, with its message cut until it fits a termination message."""
        text = self.model_dump_json()
        if len(text.encode()) <= MAX_FAILURE_BYTES:
            return text
        return self.model_copy(update={"message": self.message[: len(self.message) // 2] + "…"}).bounded()
