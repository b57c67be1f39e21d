"""Worker processes: they end with their parent, and their death is reported with its likely cause."""

import ctypes
import signal
import sys

from pagebinder.contract.errors import ConversionError, Reason

_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    # The parent handles Ctrl-C, and may have handlers of its own that must not run twice.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def killed(what: str, exit_code: int | None) -> ConversionError:
    if exit_code == -signal.SIGKILL:
        advice = "lower chunking.pages, or raise resources.limits.memory"
        return ConversionError(
            Reason.OUT_OF_MEMORY, f"{what} was killed, most likely for memory: {advice}", True
        )
    return ConversionError(
        Reason.RENDER_FAILED, f"{what} crashed with exit status {exit_code}", transient=True
    )
