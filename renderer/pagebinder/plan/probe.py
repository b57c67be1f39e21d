"""Asks the engine which conditional rules it follows, by having a worker lay out a tiny document."""

from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from pagebinder.engines.registry import open_engine
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.layout import Options
from pagebinder.workers.pool import Workers


class Probe:
    def __init__(self, workers: Workers, options: Options, assets: Path) -> None:
        self._workers = workers
        self._assets = assets
        self._options = options
        self._answers: dict[tuple[Options, str], bool] = {}

    def use_page(self, paper: tuple[float, float], margins: tuple[float, ...]) -> None:
        """Sets the page that later questions are about."""
        self._options = replace(self._options, paper=paper, margins=margins)

    def ask(self, questions: Collection[str]) -> set[str]:
        """Returns those that hold. Each is the beginning of a rule, such as "@media (hover)"."""
        options = self._options
        if new := sorted(text for text in questions if (options, text) not in self._answers):
            answers = self._workers.submit(answer, new, options, self._assets).result()
            self._answers |= {(options, text): holds for text, holds in zip(new, answers, strict=True)}
        return {text for text in questions if self._answers[options, text]}


def answer(questions: list[str], options: Options, assets: Path) -> list[bool]:
    """Lays out an element for each question that shows only if it holds, and reads which are on a page."""
    # A sheet for each, so that a malformed one spoils no other.
    rules = (
        f"{text}{{#q{number}{{display:block}}}}".replace("</", "<\\/")
        for number, text in enumerate(questions)
    )
    styles = "".join(f"<style>{rule}</style>" for rule in ("div{display:none;height:1px}", *rules))
    elements = "".join(f"<div id=q{number}></div>" for number in range(len(questions)))
    draft = open_engine(options.engine).lay_out(f"<!doctype html>{styles}{elements}", options, Assets(assets))
    draft.finish()
    shown = {name for page in draft.layout.pages for name in page.anchors}
    return [f"q{number}" in shown for number in range(len(questions))]
