"""What an engine alone gets wrong about fonts, pictures and passwords."""

import subprocess

import pytest
from fontTools import subset
from fontTools.ttLib import TTFont
from PIL import Image

from tests.engines.pages import fonts, share_of
from tests.support.pdf import ENGINES, convert, differences

on_both_engines = pytest.mark.parametrize("engine", ENGINES)
WEASYPRINT = ("--engine", "weasyprint")
LATIN, EXTENDED = "U+20-7E", "U+100-17F"


def installed(family):
    return subprocess.run(
        ["fc-match", "-f", "%{file}", family], capture_output=True, text=True, check=True
    ).stdout


def write_subset(path, letters, family="Split"):
    font = TTFont(installed("Liberation Serif"))
    subsetter = subset.Subsetter(subset.Options(layout_features=[]))
    subsetter.populate(unicodes=subset.parse_unicodes(letters.replace("U+", "")))
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 4, 6):
            record.string = family
    font.flavor = "woff2" if path.suffix == ".woff2" else None
    font.save(path)


def test_an_emoji_font_draws_emoji_and_no_digits(tmp_path):
    page = "<meta charset=utf-8><body style='background: #00f; font: 90px Arial, sans-serif{}'>{}"
    emoji_fonts = ', "Segoe UI Emoji", "Noto Color Emoji"'
    digits = convert(page.format(emoji_fonts, "# 1,234"), tmp_path, *WEASYPRINT)
    assert "Emoji" not in fonts(digits) and "Liberation-Sans" in fonts(digits)

    circle = convert(page.format(emoji_fonts, "🔴"), tmp_path, *WEASYPRINT)
    colours = next(circle.images()).getcolors(1 << 20)
    assert sum(count for count, (red, green, _) in colours if red > 200 and green < 120) > 1000
    # The corners of its picture are clear.
    assert sum(count for count, (red, green, _) in colours if green > red + 20) == 0


def test_a_family_split_by_unicode_range_has_the_glyphs_of_the_whole_font(tmp_path):
    write_subset(tmp_path / "latin.woff2", LATIN)
    write_subset(tmp_path / "extended.woff2", EXTENDED)
    write_subset(tmp_path / "whole.ttf", f"{LATIN},{EXTENDED}")
    # Each file is the first to be used in some window, and the only one in another.
    texts = ("Škoda paid 1,250 in Plzeň", "Only Latin", "ščřž", "Back to Łeba", "ĀāĂă", "ABC") * 2
    body = "".join(f"<p>{text}" for text in texts)
    page = (
        """<meta charset=utf-8><style>{} @page {{ size: 150mm 40mm; margin: 5mm }}
        p {{ font: 30px/40px Split; margin: 0; break-before: page }}</style>"""
        + body
    )
    face = "@font-face {{ font-family: Split; src: url({}); unicode-range: {} }}"
    faces = [face.format("extended.woff2", EXTENDED), face.format("latin.woff2", LATIN)]
    split, turned = page.format("".join(faces)), page.format("".join(reversed(faces)))
    whole = convert(page.format(face.format("whole.ttf", "U+0-FFFF")), tmp_path, *WEASYPRINT)
    cut = convert(split, tmp_path, *WEASYPRINT, chunking__pages=2)
    assert "Split" in fonts(cut) and cut.status["cuts"] > 1
    assert differences(convert(turned, tmp_path, *WEASYPRINT), whole) == {}
    assert differences(cut, whole) == {}


def test_pictures_of_any_depth_keep_their_shades(tmp_path):
    size = (200, 200)
    Image.new("I;16", size, 100 * 257).save(tmp_path / "0.png")
    Image.new("I;16B", size, 150 * 257).save(tmp_path / "1.tif")
    Image.new("CMYK", size, (255, 0, 255, 0)).save(tmp_path / "2.tif")
    keyed = Image.new("I;16", size, 200 * 257)
    keyed.paste(Image.new("I;16", (200, 100), 7))
    keyed.save(tmp_path / "3.png", transparency=7)
    page = "<img src=0.png><img src=1.tif><img src=2.tif><img src=3.png style='background: red'>"
    pdf = convert(page, tmp_path, *WEASYPRINT)
    colours = [(100,) * 3, (150,) * 3, (0, 255, 0), (200,) * 3, (255, 0, 0)]
    assert [colour for colour in colours if share_of(pdf, colour) < 0.015] == []
    assert pdf.warnings == []


@on_both_engines
def test_a_password_is_nowhere_in_the_pdf(tmp_path, engine):
    page = """<html lang=en><title>Form</title>
        <p>PIN <input type=PASSWORD value=HUNTER2> <input value=SHOWN>"""
    pdf = convert(page, tmp_path, "--engine", engine, pdf__tagged="true")
    assert "SHOWN" in pdf.text and "HUNTER2" not in pdf.text and "•" * 7 in pdf.text.replace(" ", "")
    plain = subprocess.run(["qpdf", "--qdf", pdf.path, "-"], capture_output=True, check=True).stdout
    assert b"HUNTER2" not in plain and "HUNTER2".encode("utf-16-be").hex().encode() not in plain.lower()


@on_both_engines
def test_fonts_come_from_any_format_the_system_or_a_stand_in(tmp_path, engine):
    write_subset(tmp_path / "a.woff2", LATIN, "Brought")
    (tmp_path / "a.eot").write_bytes(b"not a font")
    page = """<style>
        @font-face { font-family: Brought; src: url(a.eot);
            src: url(a.eot?#iefix) format("embedded-opentype"),
            url(a.ttf) format("truetype"), url(a.woff2) format("woff2"), url(a.svg#a) format("svg") }
        @font-face { font-family: B; src: url(b.woff2), url(b.ttf) }
        @font-face { font-family: Own; src: local("DejaVu Sans Mono") }</style>"""
    families = ("Brought", "B", "Own", "Calibri", "Cambria")
    page += "".join(f"<p style='font-family: {name}'>Text" for name in families)
    pdf = convert(page, tmp_path, "--engine", engine)
    assert sorted(message.split()[0] for _, message in pdf.warnings) == ["b.ttf", "b.woff2"]
    names = fonts(pdf).replace("-", "")
    # WeasyPrint calls a font by its family in CSS.
    assert "Brought" in names and ("DejaVuSansMono" in names or "+Own " in names)
    assert "Carlito" in names and "Caladea" in names


def test_a_local_font_opens_no_file_that_the_document_names(tmp_path):
    source = f"local(Absent), url(file://{installed('DejaVu Sans Mono')})"
    page = f"<style>@font-face {{ font-family: A; src: {source} }}</style><p style='font-family: A'>Text"
    pdf = convert(page, tmp_path, *WEASYPRINT)
    assert "+A " not in fonts(pdf) and len(pdf.warnings) == 1
