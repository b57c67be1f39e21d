"""Builds documents at random from the features that must survive a cut."""

from random import Random

WORDS = (  # noqa: SIM905
    "harbour lantern quietly measured a of the in ledger willow twelve copper under beyond mill it was "
    "inventory northern signal to and whistle unmistakable paper gravel"
).split()

# Each is CSS, and may switch on markup of the same name below.
STYLES = {
    "counters": """
        body { counter-reset: chapter figure } h1 { counter-increment: chapter; counter-reset: part }
        h1::before { content: counter(chapter, upper-roman) ". " }
        h2::before { counter-increment: part; content: counter(chapter) "." counter(part) " " }
        section { counter-reset: para }
        section > p::before { counter-increment: para; content: counters(para, "-") " " }
        caption::before { counter-increment: figure; content: "Table " counter(figure) ": " }
        tbody tr { counter-increment: row } tbody td:first-child::before { content: counter(row) ") " }
    """,
    "structure": """
        p:nth-child(3n) { color: #a00 } p + p { text-indent: 2em } h2 ~ ul { color: #060 }
        p:first-child { font-weight: bold } p:last-of-type { font-style: italic }
        li:nth-last-child(odd) { color: #00a }
        section:has(> dl) > h2 { text-decoration: underline } dd:not(:last-child) { margin-bottom: 6px }
    """,
    "boxes": """
        section { border: 2px solid #88a; padding: 7px; margin: 11px 0; background: #f4f4ff }
        .wrap { margin-left: 9px; border-left: 3px solid #ca8; padding-left: 5px }
        .wrap::before { content: "opens"; display: block } .wrap::after { content: "closes"; display: block }
    """,
    "numbers": """@page { @bottom-center { content: counter(page) " of " counter(pages) } }""",
    "sides": """
        @page :left { margin-left: 9mm; margin-right: 19mm; @bottom-left { content: "L" counter(page) } }
        @page :right { margin-left: 16mm; margin-right: 9mm; @bottom-right { content: "R" counter(page) } }
        @page :first { margin-top: 35mm; @top-center { content: "first" } }
        @page :blank { @top-center { content: "blank" } }
    """,
    "recto": "h1 { break-before: right }",
    "chapters": "h1 { break-before: page }",
    "front": """
        .front { page: front } .opening { page: opening } .wide { page: wide }
        @page front { @bottom-center { content: counter(page, lower-roman) } }
        @page opening { counter-reset: page 1 }
        @page wide { size: 148mm 105mm; @top-left { content: "wide " counter(page) } }
    """,
    "strings": """
        h1 { string-set: chapter content() } h2 { string-set: part content(before) content() }
        @page { @top-left { content: string(chapter); font-size: 7pt }
                @top-right { content: string(part, last) "|" string(part, first-except); font-size: 7pt } }
    """,
    "running": """
        .running { position: running(head); font-size: 7pt }
        .running::after { content: " " counter(page) "/" counter(pages) }
        @page { @top-center { content: element(head) } }
    """,
    "footnotes": ".note { float: footnote; font-size: 7pt }",
    "references": """
        a.ref::after { content: " (" target-text(attr(href)) ", p. " target-counter(attr(href), page) ")" }
    """,
    "fixed": ".stamp { position: fixed; right: 0; bottom: 0; color: #c00 }",
    "floats": ".side { float: right; width: 30%; margin: 0 0 4px 4px; background: #dfd }",
    "obstacles": """
        .columns { columns: 2 } .keep { break-inside: avoid }
        .grid { display: grid; grid-template-columns: 1fr 1fr }
    """,
    "collapse": """
        table { border-collapse: collapse; width: 100% } td, th { border: 1px solid #555 }
        caption { caption-side: bottom }
    """,
    "svg": "",
    # WeasyPrint skips `@supports`. Its own ::first-letter loses text where a box runs over a page.
    "initials": """
        @supports (color: red) { section::first-letter, li::first-letter { color: red } }
        main::first-line { color: green }
    """,
    "wrapper": "html, body { height: 100% } .wrap { height: 100vh }",
    "anchored": """
        section { position: relative } .flag { position: absolute; top: 0; right: 0; width: 2em; color: #888 }
    """,
    "shrink": ".broad { width: 150mm; border-top: 1px solid }",
    "quirks": "",
    "tall": "html, body { min-height: 100% } main { position: relative; min-height: 100vh }",
}
# Drawn by lot apart from the others, which a seed therefore keeps.
PAGED_STYLES = {
    "leaders": "dt::after { content: leader(dotted) ' x' }",
    "hyphens": "p, li { hyphens: auto }",
    "numbered": """
        .folio { position: fixed; left: 0; bottom: 0; font-size: 6pt }
        .folio::after { content: counter(page, upper-roman) "/" counter(pages) }
    """,
    "restarts": """
        article { page: chapter; break-after: left }
        @page :nth(1 of chapter) { counter-reset: page 1; @left-top { content: "new" } }
        @page :nth(3n) { @right-top { content: counter(page) } }
        @page :blank { @left-bottom { content: "-" } }
    """,
    "targets": """
        @page { @bottom-right-corner { content: target-counter(url(#h5), page) }
                @top-left-corner { content: target-text(url(#h2)); font-size: 4pt } }
    """,
    "tabs": """
        section > .tab { position: running(tab); font-size: 6pt; color: #06c }
        @page { @left-middle { content: element(tab, last) } @right-middle { content: element(tab, start) } }
    """,
}
# Four pale pixels.
_PICTURE = (
    "data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAF0lEQVR42mP4"
    "/+HEiWf/GZ79v/P//38ATIALI6dzBdAAAAAASUVORK5CYII="
)
SITE_STYLES = {
    "listings": """
        pre { background: #eee; padding: 4px; font-size: 7pt } code { padding: 1px } .word { color: #06c }
    """,
    "pictures": f"""
        img {{ width: 24px; height: 14px }} @page {{ @top-right-corner {{ content: url({_PICTURE}) }} }}
    """,
    "conditions": """
        :root { --step: 2; --gap: calc(1px + 2px) } body { counter-reset: entry }
        @layer base { dt { counter-increment: entry 5 } }
        @media print { dt { counter-increment: entry var(--step) } }
        dt::before { content: counter(entry) " " }
        @media (min-width: 2000px) { dt { counter-increment: entry 100 } h2 { break-before: page } }
        @supports (display: nonsense) { dd { display: none } }
        dl { & dd { padding-top: var(--gap) } }
    """,
    # Our own elements must escape these.
    "everything": """
        * { box-sizing: border-box } main > :last-child, pre > :first-child { border-bottom: 1px solid #c0c }
        :is(main, section, pre, code) > :empty:not(div, img, svg)::after { content: "ours" }
    """,
    # They have no edges, since a cut may move one by a few pixels. test_page_layouts.py has such.
    "backdrop": "html { background: linear-gradient(#fff, #9cf, #fff) }",
    "tiles": "body { background: linear-gradient(#fff, #fc9, #fff) 0 0 / 70px 700px }",
}
_SIDES = """
    nav { background: #dfd } aside { font-size: 7pt } footer { border-top: 1px solid } .wrap { height: auto }
"""
# At most one. Each is CSS, and the markup around the main element.
LAYOUTS = {
    "flex row": (
        ".page { display: flex; gap: 4px } nav, aside { flex: 0 0 38px } main { flex: 1; min-width: 0 }",
        "{header}<div class=page>{nav}{main}{aside}</div>{footer}",
    ),
    "flex column": (
        ".page { display: flex; flex-direction: column; min-height: 100vh } main { flex: 1 0 auto }",
        "<div class=page>{header}{main}{footer}</div>",
    ),
    "flex stack": ("main { display: flex; flex-direction: column; gap: 5px }", "{header}{main}{footer}"),
    "grid": (
        """.page { display: grid; grid-template: auto 1fr auto / 40px minmax(0, 1fr) }
        header, footer { grid-column: 1 / 3 } nav { grid-area: 2 / 1 } main { grid-area: 2 / 2 }""",
        "<div class=page>{header}{main}{nav}{footer}</div>",
    ),
    "float": (
        """.page { float: left; width: 100% } main { margin-left: 44px } footer { clear: both }
        nav { float: left; width: 40px; margin-left: -100% }""",
        "{header}<div><div class=page>{main}</div>{nav}</div>{footer}",
    ),
    "absolute": (
        ".page { position: absolute; top: 0; left: 0; width: 100% }",
        "<div class=page>{main}</div>",
    ),
}
# What would keep a layout from being cut at all.
_PAGE_RULES = ("sides", "front", "recto", "restarts")
_KEEPING_WHOLE = {"absolute": (*_PAGE_RULES, "backdrop", "tiles"), "float": (*_PAGE_RULES, "backdrop")}
BASE = """
    @page { size: 105mm 148mm; margin: 12mm } body { font: 9pt/1.3 serif } h1 { font-size: 14pt }
    h2 { font-size: 11pt }
    tbody tr:nth-child(even) { background: #ddd } td, th { padding: 1px 3px }
    td:last-child { text-align: right }
"""
SHAPES = ("prose", "list", "definitions", "bare", "table")


class Author:
    def __init__(self, seed, features, shapes=SHAPES):
        self.random = Random(seed)
        self.features = set(features)
        self.shapes = shapes
        self.headings = 0

    def document(self, chapters=3):
        body = "".join(self.chapter() for _ in range(chapters))
        if "front" in self.features:
            body = f"<div class=front>{self.prose(16)}</div><div class=opening>{self.prose(1)}</div>{body}"
        body = f"<main>{body}{self.only('shrink', '<div class=broad></div>')}</main>"
        styles = STYLES | PAGED_STYLES | SITE_STYLES
        css = BASE + "".join(css for name, css in styles.items() if name in self.features)
        for name in self.features & LAYOUTS.keys():
            css, body = css + _SIDES + LAYOUTS[name][0], self.page(LAYOUTS[name][1], body)
        body = self.only("svg", SVG_DEFINITIONS) + body
        stamp = self.only("fixed", "<div class=wrap><b class=stamp>DRAFT</b></div>")
        body = stamp + body if self.random.random() < 0.5 else body + stamp
        body = self.only("numbered", "<div class=folio></div>") + body
        doctype = "" if "quirks" in self.features else "<!doctype html>"
        return f"{doctype}<html lang=en><meta charset=utf-8><style>{css}</style>{body}"

    def page(self, template, main):
        links = (
            f"<div><a href=#h{n % 9 + 1}>to {n}</a></div>" for n in range(self.random.choice([4, 12, 45]))
        )
        return template.format(
            header="<header>The site</header>",
            nav=f"<nav>{''.join(links)}</nav>",
            main=main,
            aside="<aside><h2>Also</h2>see the mill</aside>",
            footer="<footer>The end</footer>",
        )

    def listing(self):
        lines = [self.words(0, self.random.choice([3, 3, 3, 14])) for _ in range(self.random.randint(55, 90))]
        shape = self.random.choice(["plain", "marked up", "verse"])
        if shape == "verse":
            return f"<p>{'<br> '.join(lines)}</p>"
        if shape == "plain":
            return "<pre>x\n" + "\n".join(lines) + "</pre>"
        ends = self.random.choices(["</span>\n", "\n</span>", "\n\t#</span> x\n"], k=len(lines))
        marked = (f"<span class=word>{line}{end}" for line, end in zip(lines, ends, strict=True))
        return f"<pre><code>{''.join(marked)}</code></pre>"

    def only(self, feature, html):
        return html if feature in self.features else ""

    def sometimes(self, feature, chance, html):
        return self.only(feature, html) if self.random.random() < chance else ""

    def words(self, low, high):
        return " ".join(self.random.choices(WORDS, k=self.random.randint(low, high)))

    def heading(self, level):
        self.headings += 1
        return f"<h{level} id=h{self.headings}>{self.words(1, 2)} {self.headings}</h{level}>"

    def chapter(self):
        running = self.only("running", f"<div class=running>{self.words(1, 2)}</div>")
        html = self.heading(1) + running + "".join(self.section(0) for _ in range(2))
        html += self.sometimes("front", 0.4, f"<div class=wide>{self.prose(9)}</div>")
        return f"<article>{html}</article>" if self.random.random() < 0.5 else html

    def section(self, depth):
        html = (
            self.only("tabs", f"<div class=tab>t{self.headings}</div>")
            + self.heading(2)
            + self.prose(2)
            + getattr(self, self.random.choice(self.shapes))(self.random.randint(6, 12))
        )
        html += self.sometimes(
            "obstacles",
            0.5,
            f"<div class={self.random.choice(['columns', 'grid', 'keep'])}>{self.prose(4)}</div>",
        )
        if "listings" in self.features and self.random.random() < 0.3:
            html += self.listing()
        if depth < 2 and self.random.random() < 0.3:
            html += f"<div class=wrap>{self.section(depth + 1)}</div>"
        return f"<section>{html}</section>"

    def prose(self, count):
        return "".join(self.paragraph() for _ in range(count))

    def paragraph(self):
        link = f"<a class=ref href=#h{self.random.randint(1, 9)}>see</a> " * (self.random.random() < 0.2)
        note = self.sometimes("footnotes", 0.25, f"<span class=note>{self.words(3, 25)}</span>")
        side = self.sometimes("floats", 0.12, f"<div class=side>{self.words(4, 30)}</div>")
        side += self.sometimes("anchored", 0.03, "<div class=flag>!</div>")
        picture = self.sometimes(
            "svg", 0.2, '<svg width=30 height=12><use href="#shape" fill="url(#fade)"/></svg>'
        )
        if "pictures" in self.features and self.random.random() < 0.1:
            picture += f'<img src="{_PICTURE}" alt="">'
        return f"{side}<p>{self.words(3, 20)} {link}{picture}{self.words(1, 18)}{note}.</p>"

    def list(self, count, depth=0):
        tag, attributes = self.random.choice([("ol", ""), ("ol", "start=7"), ("ol", "reversed"), ("ul", "")])
        items = []
        for _ in range(count * (1 if depth else 3)):
            value = " value=50" * (tag == "ol" and self.random.random() < 0.04)
            inner = self.list(6, depth + 1) if depth < 2 and self.random.random() < 0.1 else ""
            items.append(f"<li{value}>{self.words(2, 14)}{inner}</li>")
        return f"<{tag} {attributes}>{''.join(items)}</{tag}>"

    def definitions(self, count):
        entries = (f"<dt>{self.words(1, 2)}</dt><dd>{self.prose(1)}</dd>" for _ in range(count))
        return f"<dl>{''.join(entries)}</dl>"

    def bare(self, count):
        return "".join(
            f"{self.words(2, 12)} <em>{self.words(1, 2)}</em>{self.paragraph()}" for _ in range(count)
        )

    def table(self, count):
        sections = []
        for _ in range(self.random.randint(1, 2)):
            rows, spanned = [], 0
            for number in range(count * 4):
                first = "" if spanned else f"<td>{self.words(1, 1)}</td>"
                spanned = max(0, spanned - 1)
                if first and number < count * 4 - 3 and self.random.random() < 0.08:
                    first, spanned = f"<td rowspan=3>{self.words(1, 2)}</td>", 2
                remark = self.words(1, self.random.choice([2, 2, 2, 12]))
                rest = f"<td>{remark}</td><td>{self.random.randint(1, 99999)}</td>"
                if self.random.random() < 0.05:
                    rest = f"<td colspan=2>{self.words(1, 5)}</td>"
                rows.append(f"<tr>{first}{rest}</tr>")
            sections.append(f"<tbody>{''.join(rows)}</tbody>")
        head = "<thead><tr><th>Name</th><th>Remark</th><th>Sum</th></tr></thead>"
        foot = "<tfoot><tr><td colspan=2>Total</td><td>1</td></tr></tfoot>" * (self.random.random() < 0.6)
        return f"<table><caption>{self.words(2, 3)}</caption>{head}{''.join(sections)}{foot}</table>"


SVG_DEFINITIONS = """<svg width=0 height=0 style="position: absolute"><defs>
    <linearGradient id=fade><stop stop-color="red"/><stop offset=1 stop-color="blue"/></linearGradient>
    <rect id=shape width=30 height=12 /></defs></svg>"""


def features_for(seed, layouts=LAYOUTS):
    """Every fourth feature in turn, some more by chance, and perhaps a layout."""
    random = Random(seed)
    features = [
        name
        for names in (STYLES, PAGED_STYLES, SITE_STYLES)
        for index, name in enumerate(names)
        if index % 4 == seed % 4 or random.random() < 0.25
    ]
    if random.random() < 0.5 or (layout := random.choice(list(LAYOUTS))) not in layouts:
        return features
    return [name for name in features if name not in _KEEPING_WHOLE.get(layout, _PAGE_RULES)] + [layout]
