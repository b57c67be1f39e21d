"""Fills templates in Jinja's sandbox. It runs in a worker, whose time and memory it bounds meanwhile."""

import decimal
import re
import resource
import signal
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import jinja2
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limit
from pagebinder.data.escaping import Places, StandIns, as_text
from pagebinder.data.file import DataFile
from pagebinder.data.filters import FilterError, filters
from pagebinder.data.values import encode, read_whole

Kind = Literal["html", "markdown", "xml", "text"]

_MOST_MEMORY = 1 << 30
# Python's default of 28 would round a long amount.
_DIGITS = 100
_ADVICE = {
    "TypeError": "these kinds of value do not go together. The filter decimal makes a number of text",
    "ZeroDivisionError": "it divides by zero",
    "DivisionByZero": "it divides by zero",
    "RecursionError": "it includes or calls itself without end",
    "OverflowError": "a range or a number is too large",
}


class Sources(NamedTuple):
    """All that a worker needs to fill a conversion's templates."""

    # Each template's name and text. No text for a name that was asked for and is no file.
    texts: tuple[tuple[str, str | None], ...]
    # Those that are filled, as opposed to included.
    kinds: tuple[tuple[str, Kind], ...]
    locale: str
    most_bytes: Limit
    most_seconds: Limit


class UnreadError(Exception):
    """A template includes a file that the worker has not been given. Its one argument is the name."""


class LimitError(ConversionError):
    """A template has used up its time, its memory or its length."""


class _OutOfTime(BaseException):
    """No `Exception`, which Jinja catches in places."""


class _Missing(jinja2.StrictUndefined):
    # Otherwise `range(record.absent)` would be taken for a value of the wrong kind.
    __index__ = jinja2.StrictUndefined._fail_with_undefined_error


class _Sandbox(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # `record.items` is the field, and not the method.
        return obj[attribute] if type(obj) is dict and attribute in obj else super().getattr(obj, attribute)


def fill_once(sources: Sources, file: DataFile) -> dict[str, str]:
    return filler_for(sources).fill({"data": read_whole(file)})


@lru_cache(maxsize=1)
def filler_for(sources: Sources) -> "Filler":
    return Filler(sources)


class Filler:
    def __init__(self, sources: Sources) -> None:
        """Compiles the templates."""
        self._sources = sources
        self._texts = dict(sources.texts)
        self._stand_ins = StandIns()
        self._templates = {}
        for name, kind in sources.kinds:
            with self._explaining(name):
                self._templates[name] = self._sandbox(kind).get_template(name), kind

    def fill(self, context: Mapping[str, Any]) -> dict[str, str]:
        """Fills every template. Markdown comes out as HTML."""
        return {name: self.fill_one(name, context) for name in self._templates}

    def fill_one(self, name: str, context: Mapping[str, Any]) -> str:
        template, kind = self._templates[name]
        pieces, size, limit = [], 0, self._sources.most_bytes
        with self._explaining(name):
            for piece in template.generate(context):
                pieces.append(piece)
                if (size := size + len(piece)) > limit.value:
                    raise LimitError(Reason.TEMPLATE_ERROR, f"{name} comes to more than {limit}")
        if kind != "markdown":
            return "".join(pieces)
        # Few templates need its libraries.
        from pagebinder.source import markdown

        return self._stand_ins.restore(markdown.to_html("".join(pieces), name))

    def _sandbox(self, kind: Kind) -> _Sandbox:
        sandbox = _Sandbox(
            loader=jinja2.FunctionLoader(self._load),
            autoescape=kind != "text",
            undefined=_Missing,
            finalize=self._stand_ins.replace if kind == "markdown" else as_text,
            extensions=["jinja2.ext.loopcontrols", *([Places] if kind in ("html", "markdown") else [])],
            # In Markdown, the empty line of a `{% for %}` would end a table.
            trim_blocks=kind == "markdown",
            lstrip_blocks=kind == "markdown",
            auto_reload=False,
        )
        sandbox.filters |= filters(self._sources.locale)
        sandbox.policies["json.dumps_function"] = lambda value, **_: encode(value).decode()
        # The same data must give the same PDF.
        del sandbox.filters["random"], sandbox.globals["lipsum"]
        return sandbox

    def _load(self, name: str) -> tuple[str, str, None] | None:
        if name not in self._texts:
            raise UnreadError(name)
        return None if (text := self._texts[name]) is None else (text, name, None)

    @contextmanager
    def _explaining(self, name: str) -> Iterator[None]:
        limit = self._sources.most_seconds
        try:
            with _bounded(limit.value), decimal.localcontext(prec=_DIGITS):
                yield
        except (ConversionError, UnreadError):
            raise
        except _OutOfTime:
            raise LimitError(Reason.TEMPLATE_ERROR, f"{name} takes more seconds than {limit}") from None
        except MemoryError:
            raise LimitError(Reason.TEMPLATE_ERROR, f"{name} takes more than 1 GiB of memory") from None
        except Exception as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in self._texts]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else name
            raise ConversionError(Reason.TEMPLATE_ERROR, f"{place}: {self._cause(error)}") from None

    def _cause(self, error: Exception) -> str:
        """Words an error. Python's and Jinja's own words may quote the data."""
        if isinstance(error, jinja2.TemplateSyntaxError | FilterError):
            return str(getattr(error, "message", error))
        if isinstance(error, jinja2.TemplateNotFound):
            return f"{self._if_written(str(error.name), 'what it includes')} is not among the source's files"
        if isinstance(error, SecurityError):
            return "the sandbox does not allow that"
        if isinstance(error, jinja2.UndefinedError):
            names = re.findall(r"attribute '(.*)'$|^'(.*)' is undefined", str(error))
            return f"{self._if_written(''.join(*names[:1] or ['']), 'a field or an item')} is missing"
        return _ADVICE.get(type(error).__name__, f"it failed with {type(error).__name__}")

    def _if_written(self, word: str, otherwise: str) -> str:
        return word if word and any(word in (text or "") for text in self._texts.values()) else otherwise


@contextmanager
def _bounded(seconds: int) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _OutOfTime

    memory = resource.getrlimit(resource.RLIMIT_AS)
    # Only Linux tells the size, and holds a process to it.
    with suppress(OSError, ValueError):
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + _MOST_MEMORY, memory[1]))
    signal.signal(signal.SIGPROF, stop)
    # Processor time, so that a busy machine refuses nothing.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_AS, memory)
