"""Ends a conversion in good order on Ctrl-C, on SIGTERM and at its timeout."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Interrupted(BaseException):
    """No `Exception`, so that no library takes it for a fault of its own and goes on."""

    def __init__(self, number: int) -> None:
        super().__init__(f"the conversion was stopped by {signal.Signals(number).name}")
        self.exit_status = 128 + number


class Expired(BaseException):
    """The spec's `timeout` is over."""


def raise_on_signals() -> None:
    """Makes the first signal raise `Interrupted`, so that temporary files are removed."""

    def interrupt(number: int, _: object) -> None:
        ignore_signals()
        raise Interrupted(number)

    for number in _SIGNALS:
        # Such as under `nohup`.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)


def ignore_signals() -> None:
    """Lets the cleaning up and the report finish."""
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise Expired

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, min(seconds, 10**8))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
