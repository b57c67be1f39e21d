"""The `pagebinder` command. A small conversion is mostly imports, so they are ordered with care."""

import gc
import sys

from pagebinder.cli import last_resort
from pagebinder.cli.interruptions import Interrupted, raise_on_signals
from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.exchange import progress
from pagebinder.workers.pool import Workers

_WRONG_USAGE = 2


def main() -> None:
    gc.disable()
    last_resort.hide_tracebacks()
    try:
        raise_on_signals()
        _run()
    except SystemExit as ending:
        # Typer has printed the message, and exits while it handles the error.
        if ending.code == _WRONG_USAGE and (describe := getattr(ending.__context__, "format_message", None)):
            last_resort.print_failure(Reason.INVALID_SPEC, describe())
        raise
    except Interrupted as stop:
        raise last_resort.fail(Reason.RENDER_FAILED, str(stop), stop.exit_status) from None
    except ConversionError as error:
        raise last_resort.fail(error.reason, error.message) from None
    except Exception as error:
        reason = Reason.OUT_OF_MEMORY if isinstance(error, MemoryError) else Reason.RENDER_FAILED
        raise last_resort.fail(reason, f"pagebinder could not run: {type(error).__name__}: {error}") from None
    finally:
        # Spares a last collection.
        gc.freeze()


def _run() -> None:
    arguments = " ".join(sys.argv[1:]).lower()
    with Workers(0) as workers:
        if "convert" in sys.argv:
            progress.keep_in(workers.scratch)
        # Only a guess: WeasyPrint loads on one core while this process loads the rest on another.
        if arguments.startswith("convert") and "chromium" not in arguments and "browser." not in arguments:
            workers.grow(1)
            workers.warm_up("WeasyPrint", 1)
        from pagebinder.cli.app import app

        app(obj=workers)
