"""Runs a command on two cores, and measures it with all its children."""

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import psutil

# Reading a process's memory map takes time from the cores that are being measured.
_SAMPLING_SHARE = 0.02


@dataclass(frozen=True)
class Measurement:
    seconds: float
    # The peak of the summed proportional set sizes, which count shared pages once.
    megabytes: float
    output: bytes


def measure(*command: object) -> Measurement:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with TemporaryFile() as output, TemporaryFile() as errors:
        began = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=errors)
        peak, pause = 0, 0.05
        while True:
            with suppress(psutil.TimeoutExpired):
                code = process.wait(pause)
                break
            sampled = time.process_time()
            peak = max(peak, sum(map(_memory, _family(process))))
            pause = max(0.05, (time.process_time() - sampled) / _SAMPLING_SHARE)
        seconds = time.perf_counter() - began
        output.seek(0), errors.seek(0)
        if code:
            raise subprocess.SubprocessError(errors.read().decode()[-2000:])
        return Measurement(seconds, peak / 1e6, output.read())


def _family(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0
