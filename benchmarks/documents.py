"""The documents that the benchmark converts. Each is written into a folder, with its assets."""

import subprocess
from pathlib import Path
from random import Random

from PIL import Image

from examples import handbook

PAGE = "@page { size: A4; margin: 20mm }"
FONTS = ("sans-serif", "serif", "Arial", '"Times New Roman"', "Calibri", "Cambria", '"DejaVu Sans Condensed"')
PAGED_MEDIA = """
@page { @bottom-center { content: counter(page) " / " counter(pages) }
    @top-right { content: string(chapter) } }
h1 { string-set: chapter content() }
nav a { display: block } nav a::after { content: leader(".") target-counter(attr(href), page) }
"""
TABLE = """
body { font: 9pt sans-serif } table { border-collapse: collapse; width: 100% }
td, th { padding: 2px 6px; border-bottom: 1px solid #ccc; text-align: left } td.sum { text-align: right }
tbody tr:nth-child(even) { background: #eef }
"""


def page(body: str, css: str = "", language: str = "en") -> str:
    return f"<!doctype html><html lang={language}><meta charset=utf-8><style>{PAGE}{css}</style>{body}"


def typeface(seed: int) -> str:
    """A style for running text. Seed 0 adds none."""
    choose = Random(seed).choice
    font = f"{choose(['10.5pt', '11pt'])}/{choose([1.3, 1.4, 1.5])} {choose(FONTS)}"
    paragraphs = choose(["", "text-align: justify", "margin: .4em 0; text-indent: 1.5em"])
    return f"body {{ font: {font} }} p {{ {paragraphs} }}" if seed else ""


def manual(
    chapters: int, seed: int = 0, *, has_contents: bool = False, has_breaks: bool = True, grown: int = 0
) -> str:
    numbers = range(1, chapters + 1)
    body = "".join(handbook.chapter(number, 14 * (number == grown), seed) for number in numbers)
    css = PAGE + typeface(seed) + ("" if has_breaks else "h1 { break-before: auto }")
    if not has_contents:
        return handbook.document(body, css)
    entries = "".join(f"<a href=#c{number}>{handbook.chapter_title(number)}</a>" for number in numbers)
    return handbook.document(f"<nav>{entries}</nav>{body}", css + PAGED_MEDIA)


def one_page(seed: int = 0) -> str:
    return page(f"<h1>Notice</h1>{handbook.paragraph(Random(seed))}", typeface(seed))


def packaged(folder: Path, package: str, name: str) -> str:
    """Reads a page from a Debian package, without the files that it links to."""
    subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True, capture_output=True)
    subprocess.run(["dpkg", "-x", next(folder.glob("*.deb")), folder], check=True)
    html = next(folder.rglob(name)).read_text(encoding="utf-8")
    return html.replace("</head>", f"<style>{PAGE}</style></head>")


def listing(lines: int, seed: int = 0) -> str:
    random = Random(seed)
    text = "\n".join(
        f"{n:6} {random.choice(handbook.ACTIONS)} {random.choice(handbook.REASONS)}" for n in range(lines)
    )
    return page(f"<pre>{text}</pre>", "pre { font-size: 9pt }")


def photographs(folder: Path, count: int, scale: int = 1, seed: int = 0) -> str:
    random = Random(count + seed)
    width, height = 120 * scale, 80 * scale
    figures = []
    for number in range(count):
        noise = Image.frombytes("RGB", (width, height), random.randbytes(width * height * 3))
        noise.resize((10 * width, 10 * height), Image.Resampling.BICUBIC).save(folder / f"{number}.jpg")
        heading = f"<h1>Set {number}</h1>" * (number % 20 == 0)
        figures.append(f"{heading}<img src={number}.jpg>{handbook.paragraph(random)}")
    return page(
        "".join(figures), typeface(seed) + "img { display: block; width: 120mm } h1 { break-before: page }"
    )


def japanese(chapters: int, seed: int = 0) -> str:
    random = Random(chapters + seed)
    # Kana, and the 2,965 kanji of JIS level 1, used as unevenly as in real text.
    kanji = [bytes([0xB0 + n // 94, 0xA1 + n % 94]).decode("euc_jp") for n in range(2965)]
    letters = [*map(chr, range(0x3042, 0x3094)), *kanji]
    weights = [1 / (rank + 10) for rank in range(len(letters))]

    def text(length: int) -> str:
        return "".join(random.choices(letters, weights, k=length))

    body = "".join(
        f"<h1>第{number}章 {text(6)}</h1>" + "".join(f"<p>{text(200)}。</p>" for _ in range(50))
        for number in range(1, chapters + 1)
    )
    font = f"{random.choice([14, 15, 16])}px {random.choice(['serif', 'sans-serif'])}" if seed else "initial"
    return page(body, f"body {{ font: {font} }} h1 {{ break-before: page }}", "ja")


def many_links(chapters: int, seed: int = 0) -> str:
    random = Random(chapters + seed)

    def entry(number: int, index: int) -> str:
        targets = (f"{random.randint(1, chapters)}-{random.randrange(200)}" for _ in range(4))
        links = ", ".join(f"<a href=#e{target}>{target}</a>" for target in targets)
        return f"<p id=e{number}-{index}>{handbook.sentence(random)} {links}</p>"

    body = "".join(
        f"<h1>Index {number}</h1>" + "".join(entry(number, index) for index in range(200))
        for number in range(1, chapters + 1)
    )
    return page(body, typeface(seed) + "h1 { break-before: page }")


def scripted(rows: int) -> str:
    script = f"""for (let n = 1; n <= {rows}; n++) {{
        const row = document.querySelector("tbody").appendChild(document.createElement("tr"));
        const texts = [n, "item " + n * 7919 % 1000, n * 31 % 97, n * 13 % 9973];
        for (const text of texts) row.insertCell().append(text);
    }}"""
    head = "<thead><tr><th>No.<th>Item<th>Count<th>Cost</thead>"
    return page(f"<table>{head}<tbody></table><script>{script}</script>", TABLE)
