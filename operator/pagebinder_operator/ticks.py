"""When a cron schedule ticks. All times that come and go are in UTC, where each occurs once. No I/O."""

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
SCHEDULE_PATTERN = rf"^\s*({'|'.join(_MACROS)}|[^\s=@]+(\s+\S+){{4}})\s*$"
SCHEDULE_RULE = "schedule must be five cron fields, such as 0 2 * * *, or a name such as @daily"

# Longer than any change of the clocks.
_CLOCK_CHANGE = timedelta(hours=3)


class Ticks:
    """As in Debian's cron, a fixed time that the clocks skip comes right after the change, and one that
    they repeat counts once."""

    def __init__(self, schedule: str, time_zone: str) -> None:
        try:
            self.zone = ZoneInfo(time_zone)
        except (KeyError, ValueError, OSError):
            message = f"spec.timeZone: {time_zone} is not a time zone such as Europe/Prague"
            raise ConversionError(Reason.INVALID_SPEC, message) from None
        # cronsim would take a sixth field for seconds.
        if not re.fullmatch(SCHEDULE_PATTERN, schedule):
            raise ConversionError(Reason.INVALID_SPEC, f"spec.{SCHEDULE_RULE}")
        self._expression = _MACROS.get(schedule.strip(), schedule).replace("?", "*")
        try:
            next(CronSim(self._expression, datetime.now(UTC)))
        except (CronSimError, StopIteration) as error:
            message = f"spec.schedule: {str(error).lower() or 'no such day ever comes'} in {schedule}"
            raise ConversionError(Reason.INVALID_SPEC, message) from None

    def after(self, time: datetime) -> Iterator[datetime]:
        for local in CronSim(self._expression, time.astimezone(self.zone)):
            # In a repeated hour, cronsim may answer with a time in its first pass.
            if (tick := local.astimezone(UTC)) > time:
                yield (time := tick)

    def latest(self, since: datetime, now: datetime) -> datetime | None:
        """The last one after `since` that has come."""
        # Going backwards only spares a walk through a long absence. It is not exact near a change of clocks.
        earlier = next(CronSim(self._expression, (now - _CLOCK_CHANGE).astimezone(self.zone), reverse=True))
        latest = None
        for tick in self.after(max(since, earlier.astimezone(UTC) - _CLOCK_CHANGE)):
            if tick > now:
                break
            latest = tick
        return latest
