"""Converts documents as a user would, and reads the PDF with poppler, which had no part in making it."""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from itertools import count, zip_longest
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter
from pypdf import PdfReader
from selectolax.lexbor import LexborHTMLParser

from pagebinder.engines.chromium.browser import find_browser

ENGINES = ("weasyprint", "chromium")
COMMAND = str(Path(sys.executable).with_name("pagebinder"))
_numbers = count()


@dataclass(frozen=True)
class Word:
    text: str
    x: float
    y: float  # from the top


@dataclass
class Pdf:
    path: Path
    status: dict = field(default_factory=dict)

    @cached_property
    def reader(self):
        return PdfReader(self.path)

    @cached_property
    def words(self):
        """For each page, in reading order."""
        tree = LexborHTMLParser(_run("pdftotext", "-bbox", self.path, "-"))
        return [
            [Word(w.text(), float(w.attrs["xmin"]), float(w.attrs["ymin"])) for w in page.css("word")]
            for page in tree.css("page")
        ]

    @cached_property
    def lines(self):
        """For each page."""
        pages = _run("pdftotext", "-layout", self.path, "-").decode().split("\f")[:-1]
        return [[" ".join(line.split()) for line in page.splitlines() if line.strip()] for page in pages]

    @cached_property
    def fonts(self):
        """For each page: the family, size and colour of each font that it uses."""
        xml = _run("pdftohtml", "-xml", "-stdout", "-i", "-q", "-zoom", 3, self.path).decode(errors="replace")
        specs = re.findall(r'<fontspec id="(\d+)" size="(\d+)" family="(?:\w{6}\+)?(.*?)" color="(.*?)"', xml)
        # poppler calls a Type 3 font "Times", and guesses its size from its glyphs.
        fonts = {
            number: (family, 0 if family == "Times" else round(int(size) / 3), colour)
            for number, size, family, colour in specs
        }
        pages = xml.split("<page ")[1:]
        return [{fonts[number] for number in re.findall(r' font="(\d+)">(?!\s*</)', page)} for page in pages]

    @cached_property
    def pictures(self):
        """By page index: the width and height in pixels of each that it shows."""
        found = defaultdict(set)
        for line in _run("pdfimages", "-list", self.path).decode().splitlines()[2:]:
            page, _, kind, width, height, *_ = line.split()
            found[int(page) - 1].add((kind, int(width), int(height)))
        return found

    @property
    def texts(self):
        return [" ".join(lines) for lines in self.lines]

    @property
    def text(self):
        return " ".join(self.texts)

    @property
    def warnings(self):
        return [(warning["reason"], warning["message"]) for warning in self.status["warnings"]]

    @cached_property
    def destinations(self):
        return {name: self._place(found) for name, found in self.reader.named_destinations.items()}

    @cached_property
    def links(self):
        """For each page: (rectangle, address or (page, y))."""

        def target(link):
            return self.destinations[link["/Dest"]] if "/Dest" in link else link["/A"]["/URI"]

        pages = ([link.get_object() for link in page.get("/Annots", [])] for page in self.reader.pages)
        return [[([float(n) for n in link["/Rect"]], target(link)) for link in links] for links in pages]

    @cached_property
    def outline(self):
        """(depth, title, page, y)"""

        def flat(items, depth):
            for item in items:
                yield from (
                    flat(item, depth + 1)
                    if isinstance(item, list)
                    else [(depth, item.title, *self._place(item))]
                )

        return list(flat(self.reader.outline, 0))

    def images(self, dpi=50, pages=None):
        span = ("-f", pages.start + 1, "-l", pages.stop) if pages else ()
        stream = BytesIO(_run("pdftoppm", "-r", dpi, *span, self.path))
        while stream.readline():
            size = tuple(map(int, stream.readline().split()))
            stream.readline()
            yield Image.frombytes("RGB", size, stream.read(size[0] * size[1] * 3))

    def smooth_image(self, index, dpi):
        page = ("-f", index + 1, "-l", index + 1, "-singlefile")
        return Image.open(BytesIO(_run("pdftocairo", "-png", "-r", dpi, *page, self.path, "-"))).convert(
            "RGB"
        )

    def page_of(self, text):
        return next(index for index, page in enumerate(self.texts) if text in page)

    def _place(self, destination):
        index = self._page_indexes[destination.raw_get("/Page").idnum]
        return index, float(self.reader.pages[index].mediabox.top) - float(destination.top)

    @cached_property
    def _page_indexes(self):
        return {page.indirect_reference.idnum: index for index, page in enumerate(self.reader.pages)}


def run_command(*arguments, **options):
    environment = {**os.environ, **options.pop("env", {})}
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=environment, timeout=900, check=False, **options)


def convert(source, folder, *flags, fails=False, env=None, **fields):
    """`source` is HTML, a path or a URL. A field such as chunking__pages=2 becomes --set chunking.pages=2."""
    name = f"converted-{next(_numbers)}"
    if isinstance(source, str) and not source.startswith(("http://", "https://")):
        (folder / f"{name}.html").write_text(source, encoding="utf-8")
        source = folder / f"{name}.html"
    settings = [
        part for path, value in fields.items() for part in ("--set", f"{path.replace('__', '.')}={value}")
    ]
    output = folder / f"{name}.pdf"
    done = run_command("convert", source, "-o", output, "--json", *flags, *settings, env=env or {})
    assert done.returncode == int(fails) and b"Traceback" not in done.stderr, done.stderr.decode()
    if not fails:
        _run("qpdf", "--check", f"--password={(env or {}).get('PAGEBINDER_USER_PASSWORD', '')}", output)
    return Pdf(output, json.loads(done.stdout))


def alone(source, engine):
    """Converts a file with the engine alone."""
    chromium = [Path(__file__).parents[2] / "benchmarks/peer_chromium.py", find_browser()]
    program = ["-m", "weasyprint", "-q", "-p"] if engine == "weasyprint" else chromium
    _run(sys.executable, *program, source, output := source.with_name("alone.pdf"))
    return Pdf(output)


def differences(one, other, *, navigation=True, dpi=60):
    """By page: how two PDFs differ, in words, pixels, fonts or pictures, beyond 1 pt or smoothing."""
    if len(one.words) != len(other.words):
        first = next(
            (i for i, (a, b) in enumerate(zip(one.texts, other.texts, strict=False)) if a != b), None
        )
        return {first: f"{len(one.words)} pages against {len(other.words)}"}
    found = {}
    for index, (mine, theirs) in enumerate(zip(one.images(dpi), other.images(dpi), strict=True)):
        if mine.size != theirs.size:
            found[index] = f"size {mine.size} against {theirs.size}"
        elif _stray_area(mine, theirs):
            # pdftoppm snaps glyphs and hairlines to pixels, so that a hundredth of a point can show.
            closer = (pdf.smooth_image(index, dpi * 2) for pdf in (one, other))
            if area := _stray_area(*closer):
                found[index] = f"pixels in {area}"
        if one.fonts[index] != other.fonts[index]:
            found[index] = f"fonts {one.fonts[index] ^ other.fonts[index]}"
        if one.pictures[index] != other.pictures[index]:
            found[index] = f"pictures {one.pictures[index] ^ other.pictures[index]}"
    if navigation:
        for index, (mine, theirs) in enumerate(zip(one.links, other.links, strict=True)):
            if not _is_close(mine, theirs):
                found[index] = f"links {_first_mismatch(mine, theirs)}"
        if not _is_close(one.outline, other.outline):
            found["outline"] = _first_mismatch(one.outline, other.outline)
        if one.reader.page_labels != other.reader.page_labels:
            found["labels"] = f"{one.reader.page_labels} against {other.reader.page_labels}"
    for index, (mine, theirs) in enumerate(zip(one.words, other.words, strict=True)):
        if (stray := _stray_word(mine, theirs) or _stray_word(theirs, mine)) or len(mine) != len(theirs):
            found[index] = f"word {stray}"
    return found


def _first_mismatch(one, other):
    return next(pair for pair in zip_longest(one, other) if not _is_close(*pair))


def _stray_area(one, other):
    return one != other and (_stray_pixels(one, other) or _stray_pixels(other, one))


def _stray_pixels(image, other):
    """Those unlike all nine pixels at their place in the other, since rounding moves an edge by one."""
    lighter = ImageChops.subtract(image, other.filter(ImageFilter.MaxFilter(3)))
    darker = ImageChops.subtract(other.filter(ImageFilter.MinFilter(3)), image)
    # A glyph that moves by a fraction of a pixel changes single pixels, but not their surroundings.
    excess = ImageChops.add(lighter, darker).filter(ImageFilter.BoxBlur(1))
    return excess.point(lambda level: 255 * (level > 20)).getbbox()


def _stray_word(words, others):
    places = {}
    for word in others:
        places.setdefault(word.text, []).append(word)
    return next(
        (w for w in words if not any(_is_close((w.x, w.y), (o.x, o.y)) for o in places.get(w.text, ()))), None
    )


def _is_close(one, other):
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_is_close, one, other))
    is_length = isinstance(one, float) and isinstance(other, float)
    return round(abs(one - other), 3) <= 1 if is_length else one == other


def _run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout
