"""Signals for the processes that tests start."""

import signal


def heed_interrupts():
    """Lets Ctrl-C through. A test run in the background inherits a SIGINT that is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
