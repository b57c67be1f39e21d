"""Gives whatever goes wrong a reason and a message that is true."""

import errno
import logging
import os
import re
import shutil
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.network import urls
from pagebinder.workers.pool import could_not_start

log = logging.getLogger(__name__)

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UNUSABLE = (errno.EROFS, errno.EIO, errno.EACCES, errno.ENOTDIR, errno.EEXIST)
# With less than this free, an engine that dies has most likely run out of disk.
_FULL_BELOW_BYTES = 1 << 18
_OUR_FRAME = re.compile(r'File ".*/pagebinder/([\w/]+\.py)", line (\d+)')


@contextmanager
def explaining(folder: Path) -> Iterator[None]:
    """Lets no exception out but a `ConversionError`. `folder` is where the work writes."""
    try:
        yield
    except Exception as error:
        raise explained(error, folder) from None


@contextmanager
def writing(what: str) -> Iterator[None]:
    """Names what could not be written, which the error of a full disk or a closed pipe does not."""
    try:
        yield
    except OSError as error:
        raise ConversionError(Reason.STORAGE_UNAVAILABLE, f"cannot write {what}: {_cause(error)}") from None


def explained(error: Exception, folder: Path) -> ConversionError:
    """Turns any exception into the failure that the user is shown."""
    if cause := _lack_of_room(error, folder):
        message = f"cannot write temporary files in {folder}: {cause}. Make room there, or set TMPDIR"
        return ConversionError(Reason.STORAGE_UNAVAILABLE, message)
    if str(error.__context__).startswith("BrowserType.launch") and error.__context__:
        return could_not_start("the browser", error.__context__)
    if isinstance(error, ConversionError):
        return error
    if isinstance(error, MemoryError):
        message = "pagebinder ran out of memory: lower chunking.pages, or raise resources.limits.memory"
        return ConversionError(Reason.OUT_OF_MEMORY, message, transient=True)
    if isinstance(error, OSError) and error.filename and error.errno in _UNUSABLE:
        return ConversionError(Reason.STORAGE_UNAVAILABLE, f"cannot use {error.filename}: {_cause(error)}")
    log.error("an unexpected exception", exc_info=error)
    if isinstance(error, RecursionError):
        message = f"the document's elements, rules or values are nested too deeply{_place(error)}"
        return ConversionError(Reason.RENDER_FAILED, message)
    text = urls.scrubbed(" ".join(str(error).split()))[:300]
    message = f"pagebinder met an unexpected {type(error).__name__}{_place(error)}: {text}"
    return ConversionError(Reason.RENDER_FAILED, message.removesuffix(": "), transient=True)


def _lack_of_room(error: Exception, folder: Path) -> str:
    """Says how the disk is full, if that is what went wrong."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return _cause(error)
    if isinstance(error, ConversionError) and error.reason in (Reason.RENDER_FAILED, Reason.OUT_OF_MEMORY):
        # An engine passes on only the text of what stopped it, or simply dies.
        for number in _NO_ROOM:
            if f"[Errno {number}]" in error.message:
                return os.strerror(number)
        with suppress(OSError):
            if (disk := shutil.disk_usage(folder)).total and disk.free < _FULL_BELOW_BYTES:
                return os.strerror(errno.ENOSPC)
    return ""


def _cause(error: OSError) -> str:
    return error.strerror or str(error)[:300]


def _place(error: Exception) -> str:
    """Names the innermost line of our own code. A worker's part of the traceback comes as text."""
    frames = _OUR_FRAME.findall(str(error.__cause__))
    frames = frames or _OUR_FRAME.findall("".join(traceback.format_tb(error.__traceback__)))
    return " (at {}:{})".format(*frames[-1]) if frames else ""
