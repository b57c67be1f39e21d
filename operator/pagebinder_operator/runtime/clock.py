"""The one place where the controller reads the time."""

import time
from datetime import UTC, datetime


class Clock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        """Seconds from an arbitrary start, for durations that a change of the date must not affect."""
        return time.monotonic()
