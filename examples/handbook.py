"""Prints a made-up maintenance handbook as HTML: `python examples/handbook.py CHAPTERS`."""

import sys
from random import Random

PARTS = ("pump", "valve", "gearbox", "bearing", "boiler", "filter", "turbine", "coupling", "sensor", "winch")
PLACES = ("Harbour", "North", "Quarry", "River", "Summit", "Lower", "Old Mill", "Orchard", "Canal", "Ridge")
TOPICS = ("Inspection", "Cleaning", "Lubrication", "Alignment", "Testing", "Spare parts", "Faults", "Records")
OPENINGS = ("Before each shift,", "Once a month,", "After a long stop,", "In cold weather,", "If in doubt,")
ACTIONS = ("check", "drain", "tighten", "measure", "clean", "isolate", "replace", "photograph", "label")
REASONS = (
    "so that wear is found while it is still cheap to mend",
    "because vibration loosens it over time",
    "and write the reading in the station's log",
    "unless the supplier's sheet says otherwise",
    "while a second person watches the gauge",
    "then compare the result with the last three entries",
)
STYLE = """
body { font: 11pt/1.45 "Times New Roman", serif; color: #222 }
h1, h2, th { font-family: Arial, sans-serif; color: #14375a }
h1 { break-before: page; font-size: 22pt; border-bottom: 2px solid; padding-bottom: 4pt }
h2 { font-size: 14pt; margin: 1.4em 0 .4em }
table { border-collapse: collapse; width: 100%; margin: 1em 0; font-size: 10pt }
th, td { padding: 3pt 6pt; text-align: left; border-bottom: 1px solid #ccd }
tbody tr:nth-child(even) { background: #f1f4f8 }
.note { border-left: 3pt solid #d9822b; background: #fdf4ea; padding: 6pt 10pt }
"""


def sentence(random: Random) -> str:
    action, part, reason = random.choice(ACTIONS), random.choice(PARTS), random.choice(REASONS)
    return f"{random.choice(OPENINGS)} {action} the {part} {reason}."


def paragraph(random: Random) -> str:
    return f"<p>{' '.join(sentence(random) for _ in range(random.randint(3, 7)))}</p>"


def chapter_title(number: int) -> str:
    return f"{number}. {PLACES[number % 10]} station: the {PARTS[(number + number // 10) % 10]}"


def chapter(number: int, extra_paragraphs: int = 0, seed: int = 0) -> str:
    """About nine pages."""
    random = Random(number + 100_000 * seed)
    html = f"<h1 id=c{number}>{chapter_title(number)}</h1>"
    for index, topic in enumerate(TOPICS, 1):
        html += f"<h2 id=c{number}-{index}>{number}.{index} {topic}</h2>"
        html += "".join(paragraph(random) for _ in range(8))
        if index % 2:
            html += f"<ol>{''.join(f'<li>{sentence(random)}</li>' for _ in range(5))}</ol>"
            html += f"<p class=note><b>Note.</b> See also <a href=#c1-{index}>{topic}</a> in chapter 1.</p>"
        elif index % 4:
            rows = (
                f"<tr><td>{part}</td><td>{random.choice(ACTIONS)}</td><td>{random.randint(2, 52)}</td></tr>"
                for part in random.sample(PARTS, 6)
            )
            html += f"<table><thead><tr><th>Part<th>Task<th>Weeks</thead>{''.join(rows)}</table>"
    html += "".join(paragraph(random) for _ in range(extra_paragraphs))
    return f"<section>{html}</section>\n"


def document(body: str, css: str = "") -> str:
    head = f"<meta charset=utf-8><title>Maintenance handbook</title><style>{STYLE}{css}</style>"
    return f"<!doctype html><html lang=en><head>{head}</head><body>{body}</body></html>"


if __name__ == "__main__":
    print(document("".join(map(chapter, range(1, int(sys.argv[1]) + 1)))))
