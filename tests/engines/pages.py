"""Looks at a PDF's fonts, words and colours."""

import subprocess


def fonts(pdf):
    return subprocess.run(["pdffonts", pdf.path], capture_output=True, text=True, check=True).stdout


def word(pdf, text):
    return next(found for found in pdf.words[0] if text in found.text)


def share_of(pdf, colour):
    """How much of the first page has this colour, or nearly."""
    page = next(pdf.images())
    counts = page.getcolors(page.width * page.height)
    near = (n for n, seen in counts if all(abs(a - b) <= 3 for a, b in zip(seen, colour, strict=True)))
    return sum(near) / (page.width * page.height)


def inked(page):
    """The box around all that is drawn on a white page."""
    return page.convert("L").point(lambda level: 255 * (level < 200)).getbbox()
