"""A PdfSchedule as the API server holds it, and the conversion that one of its ticks makes."""

from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from pydantic import ConfigDict, Field

from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import Model
from pagebinder.contract.status import stamp
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Condition, Json, Resource, as_json, validated
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.resources.ticks import Ticks

_MARGIN_TEXTS = [
    f"{m}.{place}" for m in ("header", "footer") for place in ("left", "center", "right", "html")
]
# Where {date} and {time} are filled in. In a document or a stylesheet, braces mean something else.
_DATED_FIELDS = (
    "source.url",
    "source.baseUrl",
    "source.s3.path",
    "source.s3.key",
    "data.url",
    "data.s3.path",
    "data.s3.key",
    "output.s3.path",
    "output.s3.key",
    *_MARGIN_TEXTS,
)
_DATED_PART_FIELDS = ("url", "title", *_MARGIN_TEXTS)


class TemplateMetadata(Model):
    """Copied to each run."""

    labels: dict[str, str] = Field(default_factory=dict)
    """Its labels."""
    annotations: dict[str, str] = Field(default_factory=dict)
    """Its annotations."""


class Template(Model):
    """The PdfConversion to make. {date} and {time} are filled in in the addresses of its source and
    output, and in its header and footer."""

    metadata: TemplateMetadata = Field(default_factory=TemplateMetadata)
    spec: ConversionSpec


class ScheduleSpec(Model):
    """What to convert, and when."""

    schedule: str = Field(max_length=200)
    """Five cron fields, or a name such as @daily."""
    time_zone: str = Field("UTC", max_length=64)
    """The zone of the schedule, {date} and {time}, such as Europe/Prague."""
    concurrency_policy: Literal["Allow", "Forbid", "Replace"] = "Allow"
    """While an earlier run is unfinished: start anyway, wait for it, or delete it."""
    starting_deadline_seconds: int | None = Field(None, ge=0)
    """Pass over a tick that cannot start within this time. Unset: start it however late."""
    suspend: bool = False
    """Start no runs."""
    successful_history_limit: int = Field(3, ge=0)
    """How many runs that succeeded are kept. Their PDFs stay, unless deletionPolicy says otherwise."""
    failed_history_limit: int = Field(1, ge=0)
    """How many runs that failed are kept."""
    date_offset_days: int = Field(0, ge=-36_500, le=36_500)
    """Moves {date}: -1 is the day before the tick."""
    template: Template


class ScheduleStatus(Model):
    """How the schedule stands."""

    model_config = ConfigDict(extra="ignore")

    observed_generation: int = -1
    """The generation that this status speaks of."""
    conditions: list[Condition] = Field(default_factory=list)
    """Ready, Reconciling and Stalled, as kstatus reads them."""
    last_schedule_time: str | None = None
    """The latest tick that got a run."""
    last_successful_time: str | None = None
    """When a run last succeeded."""
    next_schedule_time: str | None = None
    """The next tick."""
    active: list[str] = Field(default_factory=list)
    """The names of its unfinished runs."""


class Schedule(Resource):
    KIND = names.SCHEDULE_KIND

    def __init__(self, body: Json) -> None:
        super().__init__(body)
        self.status = ScheduleStatus.model_validate(body.get("status", {}))

    @cached_property
    def spec(self) -> ScheduleSpec:
        return validated(ScheduleSpec, self._spec)

    @cached_property
    def ticks(self) -> Ticks:
        return Ticks(self.spec.schedule, self.spec.time_zone)

    def run_name(self, tick: datetime, mark: str | None = None) -> str:
        """Names a tick's run, always alike so that it cannot be made twice. A run by hand adds a `mark`."""
        # 40 + 1 + 13 + 1 + 8 is what a label's value may hold.
        return f"{names.shortened(self.name, 40)}-{tick:%Y%m%d-%H%M}-{mark or self.uid[:8]}"

    def run(self, tick: datetime, mark: str | None = None) -> Json:
        """The manifest of the conversion for a tick."""
        template = self.spec.template
        spec = as_json(template.spec)
        spec.setdefault("output", {}).setdefault("deletionPolicy", "Retain")
        local = tick.astimezone(self.ticks.zone)
        day = local.date() + timedelta(days=self.spec.date_offset_days)
        dated = [(spec, field) for field in _DATED_FIELDS]
        dated += ((part, field) for part in spec.get("parts", ()) for field in _DATED_PART_FIELDS)
        for holder, field in dated:
            *parents, name = field.split(".")
            for parent in parents:
                holder = holder.get(parent, {})
            if name in holder:
                holder[name] = holder[name].replace("{date}", str(day)).replace("{time}", f"{local:%H:%M}")
        metadata = {
            "name": self.run_name(tick, mark),
            "labels": template.metadata.labels | {names.SCHEDULE_LABEL: names.shortened(self.name)},
            "annotations": template.metadata.annotations | {names.TICK_ANNOTATION: stamp(tick)},
            "ownerReferences": [self.object_reference | {"controller": True}],
        }
        return Conversion.manifest(metadata, spec)
