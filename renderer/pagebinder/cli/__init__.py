"""The `pagebinder` command. A small conversion is mostly imports, so they are ordered with care."""

import gc
import sys

from pagebinder.workers.pool import Workers


def main() -> None:
    gc.disable()
    arguments = " ".join(sys.argv[1:]).lower()
    try:
        with Workers(0) as workers:
            # Only a guess: WeasyPrint loads on one core while this process loads the rest on another.
            if (
                arguments.startswith("convert")
                and "chromium" not in arguments
                and "browser." not in arguments
            ):
                workers.grow(1)
                workers.warm_up("WeasyPrint", 1)
            from pagebinder.cli.app import app

            app(obj=workers)
    finally:
        # Spares a last collection.
        gc.freeze()
