"""One try at one step."""

from typing import Self

from pydantic import ConfigDict, Field, ValidationError

from pagebinder.contract.spec.base import Model
from pagebinder_operator.jobs.task import Stage
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json


class Attempt(Model):
    """One try at one step, as an annotation of its Job and pod.

    It carries the step's history, so only the latest Job matters.
    """

    model_config = ConfigDict(frozen=True, extra="ignore")

    conversion: str
    uid: str
    run: str
    stage: Stage
    step: str
    """A chunk's key, or the number of a plan or merge step."""
    number: int = Field(0, ge=0, lt=100_000)
    faults: int = Field(0, ge=0, le=100)
    """Those that count against `backoffLimit`."""
    overruns: int = Field(0, ge=0, le=100)
    """How often it ran out of memory."""
    interruptions: int = Field(0, ge=0, lt=100_000)
    """How often its pod was evicted or deleted."""
    evictions: int = Field(0, ge=0, le=100)
    """Those of the interruptions in which its node ran short."""
    tuning: str = ""
    folder: str = Field("", pattern=r"^[0-9a-f]{0,16}$")
    """Random, so that the pod of a deleted Job cannot write into its successor's."""

    @classmethod
    def of(cls, child: Json) -> Self | None:
        try:
            return cls.model_validate_json(child["metadata"]["annotations"][names.ATTEMPT_ANNOTATION])
        except (KeyError, ValidationError):
            return None

    @property
    def pod_shape(self) -> tuple[str, int, int]:
        """Is the same for pods that ask the same of a node."""
        return self.tuning, self.overruns, self.evictions

    @property
    def job_name(self) -> str:
        """Names its Job, alike for everyone who asks, so that the API server lets only one create it."""
        step = {"plan": "plan", "merge": f"merge{self.step}", "render": f"render-{self.step[:12]}"}
        suffix = f"-{self.run}-{step[self.stage]}-{self.number}"
        # Pods get six more characters, and are cut to the same length.
        return names.shortened(self.conversion, names.MAX_NAME - 6 - len(suffix)).replace(".", "-") + suffix
