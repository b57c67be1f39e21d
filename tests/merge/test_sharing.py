"""What many windows use is stored once, and each page still draws what it drew."""

from collections import Counter
from random import Random

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from PIL import Image

from tests.merge.documents import page
from tests.support.pdf import ENGINES, convert, differences, run_command

CHAPTERS = "section { break-before: page }"


def cut_and_whole(html, folder, engine, *flags):
    cut = convert(html, folder, "--engine", engine, *flags, chunking__pages=1)
    assert cut.status["cuts"] >= 3
    return cut, convert(html, folder, "--engine", engine, *flags, chunking__enabled="false")


def stored(pdf):
    """How many images and font files it holds."""
    streams = [pdf.reader.get_object(number) for number in pdf.reader.xref[0]]
    kinds = Counter("/Length1" if "/Length1" in stream else stream.get("/Subtype") for stream in streams)
    return kinds["/Image"], kinds["/Length1"] + kinds["/OpenType"]


def write_font(path, height, *, is_truetype=True, is_variable=False):
    """Every one has the same name, and bars for the letters a to h."""
    names = [".notdef", *"abcdefgh"]
    builder = FontBuilder(1000, isTTF=is_truetype)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(name): name for name in names[1:]})
    glyphs = {}
    for number, name in enumerate(names):
        pen = TTGlyphPen(None) if is_truetype else T2CharStringPen(600, None)
        pen.moveTo((0, 0))
        for point in ((0, height), (100 + 50 * number, height), (100 + 50 * number, 0)):
            pen.lineTo(point)
        pen.closePath()
        glyphs[name] = pen.glyph() if is_truetype else pen.getCharString()
    builder.setupGlyf(glyphs) if is_truetype else builder.setupCFF("Bars", {}, glyphs, {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (600, 0)))
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Regular", "psName": "Bars"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    if is_variable:
        builder.setupFvar([("TALL", 0, 0, 100, "Tall")], [])
        taller = TupleVariation({"TALL": (0, 1, 1)}, [(0, 0), (0, 500), (0, 500), *[(0, 0)] * 5])
        builder.setupGvar({name: [taller] for name in names})
    builder.save(path)


@pytest.mark.parametrize("engine", ENGINES)
def test_fonts_and_images_are_stored_once(engine, tmp_path):
    random = Random(1)
    Image.frombytes("RGB", (90, 90), random.randbytes(90 * 90 * 3)).save(tmp_path / "noise.png")
    kanji = [bytes([0xB0 + n // 94, 0xA1 + n % 94]).decode("euc_jp") for n in range(150)]
    # Accented letters are made of other glyphs, which WeasyPrint renumbers.
    latin = ["Příliš žluťoučký", "kůň úpěl office", "ďábelské ódy ẞ", "plain", "Ångström ǆ"]
    sections = "".join(
        f"<section><img src=noise.png><p>{words}<p lang=ja>{''.join(random.choices(kanji, k=90))}</section>"
        for words in latin
    )
    cut, whole = cut_and_whole(page(sections, CHAPTERS), tmp_path, engine, "--set", "footer.center={page}")
    assert not differences(cut, whole, dpi=100)
    assert stored(cut) == stored(whole)
    assert cut.status["result"]["bytes"] <= 1.2 * whole.status["result"]["bytes"]


@pytest.mark.parametrize("engine", ENGINES)
def test_namesakes_instances_and_missing_letters_stay_apart(engine, tmp_path):
    write_font(tmp_path / "low.ttf", 200)
    write_font(tmp_path / "high.ttf", 800)
    write_font(tmp_path / "compact.otf", 500, is_truetype=False)
    write_font(tmp_path / "variable.ttf", 300, is_variable=True)
    faces = "".join(
        f"@font-face {{ font-family: {path.stem}; src: url({path.name}) }}" for path in tmp_path.glob("*.?tf")
    )
    sections = "".join(
        f"<section><p style='font: 30pt {('low', 'high')[n % 2]}'>{letters}"
        f"<p style='font: 30pt compact'>{letters}"
        f"<p style='font: 30pt variable; font-variation-settings: \"TALL\" {100 * (n % 2)}'>{letters}"
        f"<p>missing {chr(0xF0000 + n) * (engine == 'weasyprint')}</section>"
        for n, letters in enumerate(("abc", "abh", "def", "gec", "hb"))
    )
    cut, whole = cut_and_whole(page(sections, faces + CHAPTERS), tmp_path, engine)
    assert not differences(cut, whole)
    assert stored(cut) == stored(whole)


def test_links_in_the_margins_survive_cuts(tmp_path):
    css = "@page { @top-left { content: element(top) } } header { position: running(top) }" + CHAPTERS
    header = '<header id=home><a href="https://example.com/">Site</a> <a href="#end">End</a></header>'
    cut, whole = cut_and_whole(
        page(f"{header}{'<section>Text</section>' * 5}<p id=end>End", css), tmp_path, "weasyprint"
    )
    assert [len(links) for links in cut.links] == [2] * len(cut.links)
    assert not differences(cut, whole)


def test_one_window_imports_no_font_library(tmp_path):
    flags = ("-o", tmp_path / "out.pdf", "--engine", "chromium")
    done = run_command("convert", "-", *flags, input=b"<p>Text", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert b"pagebinder.merge.bind" in done.stderr
    assert b"fontTools.ttLib.ttFont" not in done.stderr
