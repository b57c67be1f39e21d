"""JSON logs in which each line names the conversion that it is about."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

conversion: ContextVar[str | None] = ContextVar("conversion", default=None)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "conversion": conversion.get(),
            "message": record.getMessage(),
            "exception": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: value for name, value in entry.items() if value is not None})


def configure(level: str = "INFO") -> None:
    """Sets up JSON logs, with `level` for our own lines.

    Libraries log only warnings: below that, they log whole objects and signed URLs.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("pagebinder_operator").setLevel(level.upper())
    logging.captureWarnings(True)
