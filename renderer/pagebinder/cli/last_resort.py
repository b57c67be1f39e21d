"""Reports what goes wrong outside a conversion, and needs no library: an import may have failed."""

import json
import logging
import os
import sys
import threading
from contextlib import suppress
from typing import TextIO

from pagebinder.contract.errors import Reason


def hide_tracebacks() -> None:
    """Silences what libraries and threads would print by themselves, unless PAGEBINDER_DEBUG is set."""
    if not os.environ.get("PAGEBINDER_DEBUG"):
        logging.getLogger().addHandler(logging.NullHandler())
        threading.excepthook = lambda _: None
        sys.unraisablehook = lambda _: None


def say(text: str, stream: TextIO | None) -> OSError | None:
    """Prints a line, and returns what prevented that. A reader that has left stops no conversion."""
    if stream is None:
        return None
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        # Python would try again at exit.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None


def print_failure(reason: Reason, message: str) -> None:
    """Prints a failed status, if the command line asks for one."""
    if "--json" in sys.argv:
        error = {"reason": reason, "message": message}
        status = {"phase": "Failed", "notes": [], "warnings": [], "warningCount": 0, "error": error}
        say(json.dumps(status, indent=2), sys.stdout)


def fail(reason: Reason, message: str, exit_status: int = 1) -> SystemExit:
    """Reports a failure, and returns the exception that ends the command."""
    say(f"error: {reason}: {message}", sys.stderr)
    print_failure(reason, message)
    return SystemExit(exit_status)
