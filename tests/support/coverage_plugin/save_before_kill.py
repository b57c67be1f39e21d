"""A coverage.py plug-in for every measured process: lets a worker save its data before it is killed."""

import os
import signal
from multiprocessing.process import BaseProcess

from coverage import Coverage

_SECONDS_TO_SAVE = 5
_kill = BaseProcess.kill


def _save_and_end(*_):
    if measuring := Coverage.current():
        measuring.save()
    os.kill(os.getpid(), signal.SIGKILL)


def _ask_to_save(process):
    if process.is_alive():
        os.kill(process.pid, signal.SIGUSR1)
        process.join(_SECONDS_TO_SAVE)
    _kill(process)


def coverage_init(registry, options):
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGUSR1, _save_and_end))
    BaseProcess.kill = _ask_to_save
