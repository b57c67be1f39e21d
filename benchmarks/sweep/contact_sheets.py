"""Draws the first two pages of each PDF side by side, thirty documents to a picture."""

import subprocess
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from benchmarks.sweep.judge import Verdict
from tests.support.pdf import Pdf

_COLUMNS, _ROWS = 5, 6
_DPI = 28
# In pixels.
_PAGE_WIDTH, _PAGE_HEIGHT, _LABEL_HEIGHT, _GAP = 232, 328, 34, 12
_CELL_WIDTH, _CELL_HEIGHT = 2 * _PAGE_WIDTH + _GAP, _PAGE_HEIGHT + _LABEL_HEIGHT + _GAP


def draw_contact_sheets(verdicts: list[Verdict], folder: Path) -> None:
    for old in folder.glob("contact-*.png"):
        old.unlink()
    for number, start in enumerate(range(0, len(verdicts), _COLUMNS * _ROWS), 1):
        group = verdicts[start : start + _COLUMNS * _ROWS]
        rows = (len(group) + _COLUMNS - 1) // _COLUMNS
        sheet = Image.new("RGB", (_COLUMNS * _CELL_WIDTH, rows * _CELL_HEIGHT), "lightgrey")
        for index, verdict in enumerate(group):
            row, column = divmod(index, _COLUMNS)
            sheet.paste(_cell(verdict, folder), (column * _CELL_WIDTH, row * _CELL_HEIGHT))
        sheet.save(folder / f"contact-{number}.png")


def _cell(verdict: Verdict, folder: Path) -> Image.Image:
    cell = Image.new("RGB", (_CELL_WIDTH - _GAP + 2, _CELL_HEIGHT), "lightgrey")
    outcome = "error" if verdict.error else f"{len(verdict.lost)} lost, {len(verdict.extra)} extra"
    label = f"{verdict.name}\n{verdict.status.get('engine', '')}, {verdict.pages} pages, {outcome}"
    colour = "firebrick" if verdict.has_failed else "black"
    ImageDraw.Draw(cell).text((2, 0), label, colour, ImageFont.load_default(13))
    # A failed conversion has only its label.
    with suppress(subprocess.CalledProcessError):
        for index, image in enumerate(Pdf(folder / f"{verdict.name}.pdf").images(_DPI, range(2))):
            image.thumbnail((_PAGE_WIDTH, _PAGE_HEIGHT))
            cell.paste(image, (index * (_PAGE_WIDTH + 2), _LABEL_HEIGHT))
    return cell
