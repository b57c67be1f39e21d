"""A site of 1,000 pages beside the same content in one file: `python -m benchmarks.sites [KIND...]`."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import documents
from benchmarks.measure import measure
from benchmarks.speed import BIN, CHROMIUM, WEASYPRINT
from examples import handbook

CHAPTERS, SEED = 110, 1
# About as many rules as a documentation theme has, few of which a page uses.
THEME = "".join(
    f".menu-{n} > a:hover, .box-{n} p {{ margin: {n % 9}px; color: #{n:03} }}" for n in range(400)
)
# By name: the engine, and what each file runs.
KINDS = {
    "weasyprint": (WEASYPRINT, ""),
    "chromium": (CHROMIUM, ""),
    "scripts": (CHROMIUM, "<script>document.documentElement.className = 'js'</script>"),
}


def _page(main: str, head: str) -> str:
    menu = "".join(f"<a href={n}.html>{handbook.chapter_title(n)}</a>" for n in range(1, CHAPTERS + 1))
    head = f"<meta charset=utf-8><title>Handbook</title><link rel=stylesheet href=theme.css>{head}"
    return f"<!doctype html><html lang=en>{head}<nav>{menu}</nav><main>{main}</main>"


def _write(folder: Path, script: str) -> None:
    (folder / "theme.css").write_text(f"{handbook.STYLE}{documents.typeface(SEED)}{THEME}nav{{display:none}}")
    chapters = {number: handbook.chapter(number, seed=SEED) for number in range(1, CHAPTERS + 1)}
    (folder / "whole.html").write_text(_page("".join(chapters.values()), script), encoding="utf-8")
    for number, html in chapters.items():
        following = f"<link rel=next href={number % CHAPTERS + 1}.html>"
        page = _page(html.replace("href=#c1-", "href=1.html#c1-"), following + script)
        (folder / f"{number}.html").write_text(page, encoding="utf-8")


def main() -> None:
    print("| Engine | Scripts | Pages | One file | Site | Time | Memory | Chunks |\n" + "| --- " * 8 + "|")
    for kind in sys.argv[1:] or KINDS:
        engine, script = KINDS[kind]
        with TemporaryDirectory() as name:
            _write(folder := Path(name), script)
            command = [BIN / "pagebinder", "convert", "-o", folder / "out.pdf", "--json", "--engine", engine]
            command += ["--toc", "--page-numbers"]
            whole = measure(*command, folder / "whole.html")
            site = measure(*command, folder / "1.html", "--follow", "link[rel=next]", "--select", "main")
        status = json.loads(site.output)
        cells = (
            engine,
            "yes" if script else "no",
            f"{status['result']['pages']:,}",
            *(f"{run.seconds:.1f} s, {run.megabytes:,.0f} MB" for run in (whole, site)),
            f"{site.seconds / whole.seconds:.2f}",
            f"{site.megabytes / whole.megabytes:.2f}",
            str(status["chunks"]["total"]),
        )
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
