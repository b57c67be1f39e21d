"""Long tables whose text, fonts, columns and styles vary with a seed."""

import math
from collections import defaultdict
from random import Random

from benchmarks.documents import FONTS, page

GRIDS = (
    "table { border-collapse: collapse } td, th { border-bottom: 1px solid #ccc }",
    "table { border-collapse: collapse } td, th { border: 0.5pt solid #888 }",
    "table { border-spacing: 0 } th { border-bottom: 2px solid }",
    "table { border: 1px solid #888 } th { background: #dde }",
)
_STARTS = "b c d f g h j k l m n p r s t v w br ch st th tr"
_ENDS = "a e i o u ar en il om ur ay ew"


class Clerk:
    """Makes up the contents of cells. A few of its words are common and most are rare, as in real text."""

    def __init__(self, seed: int) -> None:
        self.random = random = Random(seed)
        syllables = [start + end for start in _STARTS.split() for end in _ENDS.split()]
        self._words = ["".join(random.choices(syllables, k=random.choice([1, 2, 2, 3]))) for _ in range(5000)]

    def words(self, count: int) -> str:
        ranks = (int(len(self._words) ** self.random.random()) - 1 for _ in range(count))
        return " ".join(self._words[rank] for rank in ranks)

    def day(self) -> str:
        return f"2026-{self.random.randint(1, 12):02}-{self.random.randint(1, 28):02}"

    def name(self) -> str:
        return self.words(2).title()[:16]

    def item(self) -> str:
        return self.words(3)[:20]

    def code(self) -> str:
        return "".join(self.random.choices("ABCDEFGHJKLMNPQRSTUVWXYZ0123456789", k=6))

    def state(self) -> str:
        return self.random.choice(["open", "paid", "paid", "paid", "<b>late</b>", "<i>void</i>"])

    def remark(self) -> str:
        """Most are a few words, and one in a hundred has over twenty."""
        return self.words(math.ceil(self.random.lognormvariate(1, 0.9))).capitalize()

    def style(self) -> str:
        choose = self.random.choice
        return f"""
            body {{ font: {choose(["8pt", "8.5pt", "11px"])}/{choose(["normal", 1.2, 1.35])}
                {choose(FONTS)} }}
            td, th {{ padding: {choose(["1px 4px", "2px 6px", "1.5pt 3pt"])}; text-align: left }}
            table {{ width: {choose(["100%", "100%", "auto"])} }} td.sum {{ text-align: right }}
            {choose(GRIDS)}
            {choose(["", "tbody tr:nth-child(even) { background: #eef }"])}
            {choose(["", "td { vertical-align: top }"])} {choose(["", "tr { break-inside: avoid }"])}"""


def ledger(rows: int, seed: int = 0, *, is_uneven: bool = False) -> str:
    """Five or six columns. An uneven one has remarks that wrap, and for odd seeds groups with a rowspan."""
    clerk = Clerk(seed)
    random = clerk.random
    columns = random.sample(
        [clerk.day, clerk.name, clerk.item, clerk.code, clerk.state], random.randint(3, 4)
    )
    if is_uneven:
        columns[-1] = clerk.remark
    lines, group_end = [], 0
    for number in range(rows):
        first = f"<td>{number + 1}</td>"
        if number < group_end:
            first = ""
        elif is_uneven and seed % 2 and random.random() < 0.2:
            group_end = min(number + random.randint(2, 5), rows)
            first = f"<td rowspan={group_end - number}>{number + 1}</td>"
        cells = "".join(f"<td>{column()}</td>" for column in columns)
        lines.append(f"<tr>{first}{cells}<td class=sum>{random.uniform(1, 99_999):,.2f}</td></tr>\n")
    head = "".join(f"<th>{title}" for title in ("No.", *(c.__name__.title() for c in columns), "Cost"))
    return page(
        f"<h1>Ledger</h1><table><thead><tr>{head}</thead><tbody>{''.join(lines)}</table>", clerk.style()
    )


def styled_frame(rows: int, seed: int = 0, columns: int = 25) -> str:
    """What pandas' Styler writes for a colour gradient: an id on each cell, and rules that list the ids."""
    random = Random(seed)
    name, digits = f"T_{random.randrange(16**5):05x}", random.randint(1, 2)
    having = defaultdict(list)
    lines = []
    for row in range(rows):
        cells = f'<th id="{name}_level0_row{row}" class="row_heading level0 row{row}" >{row}</th>\n'
        for column in range(columns):
            value, cell = random.random(), f"{name}_row{row}_col{column}"
            shade = 255 - int(value * 200)
            ink = "000000" if shade > 128 else "f1f1f1"
            style = f"background-color: #{shade:02x}{shade:02x}ff; color: #{ink};"
            having[style + " font-weight: bold;" * (value > 0.999)].append(f"#{cell}")
            cells += f'<td id="{cell}" class="data row{row} col{column}" >{value * 100:.{digits}f}</td>\n'
        lines.append(f"<tr>\n{cells}</tr>\n")
    rules = "".join(f"{', '.join(ids)} {{\n{style}\n}}\n" for style, ids in having.items())
    head = "".join(
        f'<th id="{name}_level0_col{n}" class="col_heading level0 col{n}" >{chr(65 + n)}</th>'
        for n in range(columns)
    )
    table = f'<table id="{name}"><thead><tr><th class="blank level0" >&nbsp;</th>{head}</tr></thead>'
    style = f"@page {{ size: A4 landscape; margin: 12mm }} body {{ font: 7pt {random.choice(FONTS)} }}"
    return page(
        f'<style type="text/css">\n{rules}</style>{table}<tbody>{"".join(lines)}</tbody></table>', style
    )
