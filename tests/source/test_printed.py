"""What the source stage gathers reaches the PDF."""

from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from tests.source.helpers import BLUE, GREEN, RED, png, zipped
from tests.support.pdf import ENGINES, convert, run_command
from tests.support.server import Reply

on_both_engines = pytest.mark.parametrize("engine", ENGINES)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{}</svg>'
SQUARE = '<rect id="square" width="40" height="40" fill="rgb{}"/>'
# Far enough apart for an antialiased edge of one never to pass for another.
COLOURS = [(red, green, 90) for red in (10, 130, 250) for green in (0, 60, 120, 180, 240)]


def missing_colours(pdf, colours):
    seen = {colour for page in pdf.images() for count, colour in page.getcolors(1 << 20) if count > 50}
    near = lambda one, other: all(abs(a - b) <= 2 for a, b in zip(one, other, strict=True))  # noqa: E731
    return [colour for colour in colours if not any(near(colour, other) for other in seen)]


def block_font(path: Path):
    """Its only letter, A, is a filled square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 1000), (1000, 1000), (1000, 0)):
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "A"])
    font.setupCharacterMap({ord("A"): "A"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "A": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "A": (1000, 0)})
    font.setupHorizontalHeader(ascent=1000, descent=0)
    font.setupNameTable({"familyName": "Block", "styleName": "Regular", "psName": "Block"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return path.read_bytes()


def fonts(pdf):
    descriptions = (font.get_object() for font in pdf.reader.pages[0]["/Resources"]["/Font"].values())
    return " ".join(str(font.get("/BaseFont")) for font in descriptions)


@on_both_engines
def test_every_kind_of_asset_is_drawn_from_a_zip(site, tmp_path, engine):
    page = r"""<META CHARSET=windows-1250><LINK REL=stylesheet HREF="css/hlavní styl.css">
        <P ID=a>Příliš žluťoučký kůň<P ID=a CLASS=font>AAA<DIV CLASS=imported></DIV>
        <IMG SRC="Obrázky\kůň 1.png"><img srcset="2.png 1x"><picture><source srcset="3.png"><img></picture>
        <img data-src="4.png"><img src="outer.svg">
        <svg width=40 height=40><use href="sprite.svg#square"/></svg>
        <svg width=40 height=40><image xlink:href="7.png" width=40 height=40 /></svg>
        <object data="8.png"></object>
        <div style="height: 3000px"></div><img src="9.png" loading=lazy>"""
    files = {f"{n}.png": png(COLOURS[n]) for n in (0, 2, 3, 4, 5, 7, 8, 9)} | {
        "index.html": page.encode("cp1250"),
        "css/hlavní styl.css": '@import "deep/more.css"; .font { font-family: Block }',
        "css/deep/more.css": "@font-face { font-family: Block; src: url(block.ttf) }"
        ".imported { height: 40px; background: url(../../0.png) }",
        "css/deep/block.ttf": block_font(tmp_path / "block.ttf"),
        "obrázky/kůň 1.png": png(COLOURS[1]),
        "outer.svg": SVG.format('<image href="5.png" width="40" height="40"/>'),
        "sprite.svg": SVG.format(SQUARE.format(COLOURS[6])),
    }
    pdf = convert(site({"book.zip": zipped(files)}), tmp_path, "--engine", engine)
    assert pdf.warnings == []
    assert missing_colours(pdf, COLOURS[:10]) == []
    assert "Příliš žluťoučký kůň" in pdf.text
    assert "Block" in fonts(pdf)


@on_both_engines
def test_what_is_missing_is_named_and_no_outside_file_is_attached(site, tmp_path, engine):
    outside = tmp_path / "outside.png"
    outside.write_bytes(png(RED))
    page = f"""<?xml version="1.0" encoding="Shift_JIS"?><html xmlns="http://www.w3.org/1999/xhtml">
        <head><title/><link rel="attachment" href="notes.txt"/><link rel="stylesheet" href="gone.css"/></head>
        <body><p>日本語</p><img src="gone.png"/><img src="{outside.as_uri()}"/>
        <a rel="attachment" href="{outside.as_uri()}">link</a></body></html>"""
    file = site({"a.xhtml": page.encode("shift_jis"), "notes.txt": "private"})
    (tmp_path / "extra.css").write_text(f"p {{ height: 40px; background: url({outside.as_uri()}) }}")
    pdf = convert(file, tmp_path, "--engine", engine, "--css", tmp_path / "extra.css")

    named = sorted((reason, message.split()[0]) for reason, message in pdf.warnings if reason != "LinkBroken")
    assert named == [
        ("AddressBlocked", outside.as_uri()),
        ("AssetMissing", "gone.css"),
        ("AssetMissing", "gone.png"),
    ]
    assert "日本語" in pdf.text
    assert missing_colours(pdf, [RED]) == [RED]
    assert not pdf.reader.attachments
    assert all(link.get_object()["/Subtype"] == "/Link" for link in pdf.reader.pages[0].get("/Annots", []))


def test_quirks_mode_stays_as_the_document_had_it(tmp_path):
    # Only in quirks mode does a table not inherit the font size.
    body = '<body style="font-size: 60px"><table><tr><td>a b</table><script>0</script>'
    old = '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">'
    gaps = []
    for doctype in (old, "<!DOCTYPE html>"):
        first, second = convert(doctype + body, tmp_path).words[0]
        gaps.append(second.x - first.x)
    assert gaps[0] < gaps[1] / 3


def test_what_scripts_made_is_printed(serve, tmp_path):
    other = serve({"/foreign.png": png(COLOURS[1])})
    fill = "display: block; height: 40px; background: rgb"
    page = f"""<!DOCTYPE html><link rel=stylesheet href=linked.css><style id=empty></style>
        <style>img {{ display: none }} img.shown {{ display: inline }}
        x-card:not(:defined) {{ display: none }}
        @keyframes appear {{ to {{ opacity: 1 }} }}
        .late {{ opacity: 0; animation: appear 60s forwards }}</style>
        <noscript>Enable scripts</noscript>
        <canvas id=chart height=40></canvas><canvas id=tainted height=40></canvas>
        <i class=linked></i><i class=inserted></i><i class=adopted></i>
        <x-card>slotted</x-card>
        <p class=late>faded
        <p style="font-family: Block">AAA</p>
        <input id=field><select id=menu><option>first<option>chosen</select>
        <textarea id=area></textarea><input type=password id=pin>
        <iframe height=50 srcdoc="<body><script>document.body.append('framed')</script>"></iframe>
        <div style="height: 2000px"></div><p id=far></p><script>
        const began = performance.now(), pen = chart.getContext("2d");
        (function grow() {{
          if (performance.now() - began < 600) return requestAnimationFrame(grow);
          pen.fillStyle = "rgb{COLOURS[0]}", pen.fillRect(0, 0, 40, 40);
        }})();
        Object.assign(new Image(), {{ src: "{other.url("/foreign.png")}",
          onload() {{ tainted.getContext("2d").drawImage(this, 0, 0) }} }});
        const sheet = (css) => {{ const made = new CSSStyleSheet(); made.replaceSync(css); return [made] }};
        document.styleSheets[0].insertRule(".linked {{ {fill}{COLOURS[2]} }}");
        empty.sheet.insertRule(".inserted {{ {fill}{COLOURS[3]} }}");
        document.adoptedStyleSheets = sheet(".adopted {{ {fill}{COLOURS[4]} }}");
        customElements.define("x-card", class extends HTMLElement {{ connectedCallback() {{
          const root = this.attachShadow({{ mode: "closed" }});
          root.innerHTML = "<b>shadow <slot></slot></b>";
          root.adoptedStyleSheets = sheet("b {{ {fill}{COLOURS[5]} }}");
        }} }});
        const blob = new Blob([`{SVG.format(SQUARE.format(COLOURS[6]))}`], {{ type: "image/svg+xml" }});
        document.body.append(Object.assign(new Image(), {{ src: URL.createObjectURL(blob), className: "shown",
          onload() {{ URL.revokeObjectURL(this.src) }} }}));
        fetch("block.ttf").then((answer) => answer.arrayBuffer())
          .then((font) => document.fonts.add(new FontFace("Block", font)));
        field.value = "typed", menu.value = "chosen", area.value = "written", pin.value = "hush";
        new IntersectionObserver(([seen]) => seen.isIntersecting && far.append("revealed")).observe(far);
        onbeforeprint = () => document.body.append("printing");
        </script>"""
    server = serve(
        {"/": page, "/linked.css": "p { margin: 0 }", "/block.ttf": block_font(tmp_path / "f.ttf")}
    )
    pdf = convert(server.url(), tmp_path, "--allow-network", "127.0.0.1")

    assert (pdf.status["engine"], pdf.warnings) == ("Chromium", [])
    assert missing_colours(pdf, COLOURS[:7]) == []
    expected = {"shadow", "slotted", "faded", "typed", "chosen", "written", "framed", "revealed", "printing"}
    assert expected - set(pdf.text.split()) == set()
    assert not {"Enable", "hush", "first"} & set(pdf.text.split())
    assert "Block" in fonts(pdf)


def test_a_large_scripted_page_runs_once_and_is_cut(serve, tmp_path):
    page = """<!DOCTYPE html><style>h1 { break-before: page }</style><body><script>
        fetch("/run").then(() => { for (let n = 1; n <= 12; n++)
          document.body.insertAdjacentHTML("beforeend", `<h1>Chapter ${n}</h1><p>${"words ".repeat(300)}`) })
        </script>"""
    server = serve({"/": page, "/run": ""})
    pdf = convert(server.url(), tmp_path, "--allow-network", "127.0.0.1", chunking__pages=3)
    assert [lines[0] for lines in pdf.lines] == [f"Chapter {n}" for n in range(1, 13)]
    assert pdf.status["cuts"] > 0
    assert server.count("/run") == 1


def test_a_tree_that_html_cannot_express_is_printed_as_it_was_built(tmp_path):
    page = f"""<!DOCTYPE html><style>p > div {{ height: 40px; background: rgb{GREEN} }}
        table > tr > td {{ padding: 20px; background: rgb{BLUE} }}</style><p></p><table></table><script>
        const add = (parent, name) => parent.appendChild(document.createElement(name));
        add(document.querySelector("p"), "div");
        add(add(document.querySelector("table"), "tr"), "td")</script>"""
    assert missing_colours(convert(page, tmp_path), [GREEN, BLUE]) == []


def test_a_frames_scripts_run_though_the_page_has_none(site, tmp_path):
    file = site(
        {"a.html": "<iframe src=b.html></iframe>", "b.html": "<body><script>document.write('ran')</script>"}
    )
    assert convert(file, tmp_path).text == "ran"
    message = "the document has frames (b.html), which WeasyPrint cannot draw: set engine to Chromium"
    assert convert(file, tmp_path, "--engine", "weasyprint").warnings == [("NotSupported", message)]


def test_fail_on_turns_a_failed_data_call_into_a_failure(serve, tmp_path):
    server = serve({"/": "<p>Report<script>fetch('/data')</script>", "/data": Reply(status=403)})
    pdf = convert(server.url(), tmp_path, "--allow-network", "127.0.0.1", "--strict", fails=True)
    assert pdf.status["error"]["reason"] == "ScriptError"
    assert not pdf.path.exists()


def test_standard_input_and_a_secrets_folder(serve, site, tmp_path):
    server = serve(
        {"/a.png": lambda request: png() if request.headers["X-Key"] == "hush" else Reply(status=401)}
    )
    flags = ["--strict", "--allow-network", "127.0.0.1", "--secret", f"key={site({'X-Key': 'hush'}).parent}"]
    flags += ["--set", f"source.baseUrl={server.url()}", "--set", "source.headersSecretRef.name=key"]
    done = run_command(
        "convert", "-", "-o", tmp_path / "a.pdf", *flags, input="<img src=a.png>".encode("utf-16")
    )
    assert done.returncode == 0, done.stderr
    assert server.count("/a.png") == 1


def test_megabytes_of_open_tags_are_refused_rather_than_parsed_for_hours(tmp_path):
    pdf = convert("<div>" * 2_000_000, tmp_path, fails=True)
    assert "limits.nesting" in pdf.status["error"]["message"]
