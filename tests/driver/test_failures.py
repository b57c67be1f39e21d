"""Whatever goes wrong in a stage or in its workers has a reason, and a message that is true."""

import errno
import os
import shutil
import signal
import sys
from datetime import date
from types import SimpleNamespace

import pytest

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.steps import Request
from pagebinder.driver import stages
from pagebinder.driver.failures import explained, explaining
from pagebinder.exchange.storage import load
from pagebinder.workers.pool import Workers

REQUEST = Request(
    ConversionSpec.model_validate({"source": {"html": "<p>x"}, "engine": "WeasyPrint"}), date.today()
)


class UnpicklableError(Exception):
    def __init__(self, one, other):
        super().__init__(f"{one} and {other}")


def raise_unpicklable():
    raise UnpicklableError("this", "that")


def die(number):
    os.kill(os.getpid(), number)


@pytest.mark.parametrize(
    ("error", "reason", "words"),
    [
        (KeyError("lost"), "RenderFailed", "unexpected KeyError (at driver/stages.py:"),
        (ValueError("at https://me:secret@example.com/a"), "RenderFailed", "example.com/a"),
        (RecursionError(), "RenderFailed", "nested too deeply"),
        (MemoryError(), "OutOfMemory", "ran out of memory"),
        (BrokenPipeError(errno.EPIPE, "Broken pipe"), "RenderFailed", "Broken pipe"),
        (
            OSError(errno.ENOSPC, "No space left on device"),
            "StorageUnavailable",
            "{}: No space left on device",
        ),
        (OSError(errno.EROFS, "Read-only file system", "a"), "StorageUnavailable", "cannot use a: Read-only"),
        (ConversionError(Reason.RENDER_FAILED, "OSError: [Errno 28]"), "StorageUnavailable", "No space left"),
        (ConversionError(Reason.SOURCE_EMPTY, "as it was"), "SourceEmpty", "as it was"),
    ],
)
def test_the_plan_stage_explains(error, reason, words, tmp_path, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(stages, "plan_book", fail)
    with pytest.raises(ConversionError) as caught:
        stages.plan(REQUEST, tmp_path, cores=0)
    assert caught.value.reason == reason
    assert words.format(tmp_path) in caught.value.message
    assert "secret" not in caught.value.message


def test_the_merge_stage_explains_a_damaged_plan(tmp_path):
    (tmp_path / "plan.json").write_text("{")
    with pytest.raises(ConversionError, match=r"RenderFailed: .*DecodeError"):
        stages.merge(plan=tmp_path, previous=tmp_path, chunks={}, out=tmp_path, secrets={}, cores=0)


def test_an_engine_that_dies_on_a_full_disk_is_not_said_to_lack_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=1 << 30, free=0))
    assert explained(ConversionError(Reason.OUT_OF_MEMORY, "killed"), tmp_path).reason == "StorageUnavailable"


@pytest.mark.parametrize(
    ("work", "words"),
    [
        ((load, None, int), "RenderFailed: .*AttributeError .at exchange/storage.py:"),
        ((raise_unpicklable,), "RenderFailed: .*UnpicklableError: this and that"),
        ((sys.exit, 3), "RenderFailed: .*SystemExit: 3"),
        ((bytes, 1 << 60), "OutOfMemory"),
        ((die, signal.SIGKILL), "OutOfMemory: a renderer process was killed"),
        ((os._exit, 7), "RenderFailed: a renderer process crashed with exit status 7"),
    ],
)
def test_a_workers_failure_is_told_as_what_it_is(work, words, tmp_path):
    with Workers(1) as workers, pytest.raises(ConversionError, match=words), explaining(tmp_path):
        workers.submit(*work).result()
