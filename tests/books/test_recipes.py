"""The commands in docs/recipes.md, and the example of a book."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.books.books import lines, outline, targets
from tests.support.pdf import COMMAND, Pdf, convert

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/kubernetes/annual-report"
RECIPES = (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
COMMANDS = {
    re.findall(r"(?:-o|>) (\w+)\.pdf", text)[0]: text for text in re.findall(r"(?s)```sh\n(.*?)```", RECIPES)
}


def _jinja(pdf):
    chapters = [title.rstrip("¶") for depth, title, _ in outline(pdf) if depth == 0]
    links = [target for own in targets(pdf).values() for target in own]
    is_bound = not any(isinstance(target, str) and not target.startswith("http") for target in links)
    return chapters[:4], chapters[-1], is_bound, "Quick search" in pdf.text


# By the PDF's name: what to look at, and what that must be.
EXPECTED = {
    "guide": (lambda pdf: lines(pdf)[0][:2], ["Contents", "The year in review 2"]),
    "bundle": (lambda pdf: [own[0] for own in lines(pdf)][:2], ["Annual report 2026", "The year in review"]),
    "jinja": (_jinja, (["Contents", "Jinja", "Introduction", "API"], "Changes", True, False)),
    "book": (lambda pdf: pdf.reader.page_labels, ["", "i", "1", "2"]),
    "letterhead": (
        lambda pdf: lines(pdf)[0][:: len(lines(pdf)[0]) - 1],
        ["The year in review", "Page 1 of 1"],
    ),
    "numbered": (lambda pdf: lines(pdf)[0][-1], "Exhibit B, page 1"),
    "hello": (lambda pdf: (pdf.text, round(pdf.reader.pages[0].mediabox.width)), ("Hello", 842)),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_recipe(name, tmp_path):
    if name == "jinja" and not shutil.which("dpkg"):
        pytest.skip("its site is a Debian package")
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    shutil.copy(EXAMPLE / "review.md", tmp_path / "guide.md")
    for file, text in re.findall(r"(?s)```yaml\n# (\S+)\n(.*?)```", RECIPES):
        (tmp_path / file).write_text(text, encoding="utf-8")
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PAGEBINDER_NETWORK_DENY": '[{"host": "*"}]'}
    subprocess.run(COMMANDS[name], shell=True, cwd=tmp_path, env=environment, check=True)
    look, expected = EXPECTED[name]
    assert look(Pdf(tmp_path / f"{name}.pdf")) == expected


def test_annual_report(tmp_path):
    pdf = convert(EXAMPLE, tmp_path, "--spec", EXAMPLE / "conversion.yaml")
    assert pdf.reader.page_labels == ["", "i", "ii", "iii", "1", "2", "3", "4"]
    assert "Auditor's report 3" in pdf.lines[1] and "21.4" in pdf.texts[5]
    assert pdf.lines[-1][0] == "Annual report 2026 Appendix"
