"""Converts real pages and compares each PDF with what a browser shows: `make sweep`."""

import argparse
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import repeat
from pathlib import Path

from playwright.sync_api import Error

from benchmarks.sweep.browser import Recorder
from benchmarks.sweep.contact_sheets import draw_contact_sheets
from benchmarks.sweep.corpus import CACHE, ROOT, Page, debian_pages
from benchmarks.sweep.frameworks import framework_pages
from benchmarks.sweep.judge import Options, Verdict, judge
from benchmarks.sweep.report import has_passed, read_report, summary, write_report
from tests.support.pdf import COMMAND


def main() -> int:
    arguments = _parse_arguments()
    output = arguments.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    corpus = [*debian_pages(arguments.seed), *framework_pages()]
    known = {verdict.name: verdict for verdict in read_report(output / "report.json")}
    pages = [page for page in corpus if re.search(arguments.only, page.name)]
    if arguments.failed:
        pages = [page for page in pages if page.name in known and known[page.name].has_failed]
    if not pages:
        sys.exit("No page is selected.")
    if arguments.list:
        print(*(f"{page.name}\t{page.generator}\t{page.path}" for page in pages), sep="\n")
        return 0

    options = Options(arguments.pagebinder, ROOT, output, arguments.cuts, arguments.judge_only)
    verdicts = []
    for verdict in _sweep(pages, options, arguments.processes):
        verdicts.append(verdict)
        outcome = "FAILED" if verdict.has_failed else "ok"
        print(f"{len(verdicts)}/{len(pages)} {outcome} {verdict.name}", file=sys.stderr)
    # A run over some pages keeps the others' verdicts, so that --failed still finds them.
    known |= {verdict.name: verdict for verdict in verdicts}
    write_report(output / "report.json", arguments.seed, [known[p.name] for p in corpus if p.name in known])
    draw_contact_sheets(verdicts, output)
    print(*summary(verdicts), f"The PDFs, report.json and contact-*.png are in {output}", sep="\n")
    return 0 if has_passed(verdicts) else 1


def _sweep(pages: list[Page], options: Options, processes: int) -> Iterator[Verdict]:
    print(f"Reading {len(pages)} pages in the browser, or from the cache", file=sys.stderr)
    recordings, unread = {}, []
    with closing(Recorder(ROOT, CACHE / "recordings")) as recorder:
        for page in pages:
            try:
                recordings[page] = recorder.record(page.path)
            except Error as error:
                message = f"the reference browser failed: {error.message.splitlines()[0]}"
                unread.append(Verdict(page.name, page.package, page.generator, str(page.path), error=message))
    yield from unread
    with ProcessPoolExecutor(processes) as pool:
        yield from pool.map(judge, recordings, recordings.values(), repeat(options))


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1, help="picks the pages of each package")
    add("--cuts", action="store_true", help="also compare long documents, cut and uncut")
    add("--only", default="", metavar="REGEX", help="only pages whose name matches")
    add("--failed", action="store_true", help="only pages that failed last time")
    add("--processes", type=int, default=1, metavar="N", help="pages to convert at once")
    add("--pagebinder", type=Path, default=Path(COMMAND), metavar="FILE", help="the command to run")
    add("--output", type=Path, default=Path("build/sweep"), metavar="DIR", help="where results go")
    add("--judge-only", action="store_true", help="judge the stored PDFs, and convert only missing ones")
    add("--list", action="store_true", help="list the pages and stop")
    return parser.parse_args()


if __name__ == "__main__":
    sys.exit(main())
