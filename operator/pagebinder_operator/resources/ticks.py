"""When a cron expression ticks. All times that come and go are in UTC, where each occurs once. No I/O."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from pagebinder.contract.errors import ConversionError, Reason

_MACROS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
CRON_PATTERN = rf"^\s*({'|'.join(_MACROS)}|[^\s=@]+(\s+\S+){{4}})\s*$"
CRON_RULE = "schedule must be five cron fields, such as 0 2 * * *, or a name such as @daily"

# Longer than any change of the clocks.
_CLOCK_CHANGE = timedelta(hours=3)
# From where an expression is tried out.
_ANY_TIME = datetime(2025, 1, 1, tzinfo=UTC)


def _as_on_a_cron_job(expression: str) -> str:
    """Spells the two fields of days so that cronsim reads them as Kubernetes does.

    Where both restrict the days, either is enough. To cronsim, as to Debian's cron, `*/2` is no restriction.
    """
    minute, hour, day, month, weekday = expression.split()
    # Kubernetes' week ends on day 6, so `1/2` does not reach Sunday as day 7.
    weekday = re.sub(r"(^|,)([0-6]|[A-Za-z]{3})/", r"\1\2-6/", weekday)
    day, weekday = _without_star(day, "1-31"), _without_star(weekday, "0-6")
    return f"{minute} {hour} {day} {month} {weekday}"


def _without_star(field: str, whole_range: str) -> str:
    """Leaves a field of days starting with a star only if it means every day."""
    if not {"*", "*/1"}.isdisjoint(field.split(",")):
        return f"*,{field}"
    return field.replace("*", whole_range)


class Ticks:
    """The times of a cron expression in a time zone.

    As in Debian's cron, a fixed time that the clocks skip comes right after the change, and one that they
    repeat counts once.
    """

    def __init__(self, cron: str, time_zone: str) -> None:
        try:
            self.zone = ZoneInfo(time_zone)
        except (KeyError, ValueError, OSError):
            message = f"spec.timeZone: {time_zone} is not a time zone such as Europe/Prague"
            raise ConversionError(Reason.INVALID_SPEC, message) from None
        # cronsim would take a sixth field for seconds.
        if not re.fullmatch(CRON_PATTERN, cron):
            raise ConversionError(Reason.INVALID_SPEC, f"spec.{CRON_RULE}")
        self._expression = _as_on_a_cron_job(_MACROS.get(cron.strip(), cron).replace("?", "*"))
        try:
            next(CronSim(self._expression, _ANY_TIME))
        except (CronSimError, StopIteration) as error:
            message = f"spec.schedule: {str(error).lower() or 'no such day ever comes'} in {cron}"
            raise ConversionError(Reason.INVALID_SPEC, message) from None

    def after(self, time: datetime) -> Iterator[datetime]:
        for local in CronSim(self._expression, time.astimezone(self.zone)):
            # In a repeated hour, cronsim may answer with a time in its first pass.
            if (tick := local.astimezone(UTC)) > time:
                time = tick
                yield tick

    def latest(self, since: datetime, now: datetime) -> datetime | None:
        """The last tick after `since` that has come by `now`."""
        # Going backwards only spares a walk through a long absence. It is not exact near a change of clocks.
        earlier = next(CronSim(self._expression, (now - _CLOCK_CHANGE).astimezone(self.zone), reverse=True))
        latest = None
        for tick in self.after(max(since, earlier.astimezone(UTC) - _CLOCK_CHANGE)):
            if tick > now:
                break
            latest = tick
        return latest
