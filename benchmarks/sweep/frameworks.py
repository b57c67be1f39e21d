"""Writes an invoice, a dashboard and a wide table with a form on each of five CSS frameworks."""

import subprocess
from collections import defaultdict
from pathlib import Path

from benchmarks.sweep.corpus import ROOT, Page

_FOLDER = ROOT / "frameworks"
_NPM = (
    "bootstrap@5.3.9",
    "bulma@1.0.4",
    "uikit@3.25.25",
    "@picocss/pico@2.1.1",
    "tailwindcss@4.3.5",
    "@tailwindcss/cli@4.3.5",
)

# By framework: its stylesheet, and its classes for each role in the templates.
_FRAMEWORKS = {
    "bootstrap": {
        "sheet": "node_modules/bootstrap/dist/css/bootstrap.min.css",
        "page": "container py-5",
        "bar": "navbar fixed-top bg-dark text-white px-3",
        "row": "row g-3 mb-3",
        "column": "col",
        "card": "card card-body shadow-sm",
        "title": "display-6",
        "badge": "badge text-bg-success",
        "note": "alert alert-warning",
        "scroller": "table-responsive",
        "table": "table table-striped text-nowrap",
        "head": "table-dark",
        "input": "form-control",
        "textarea": "form-control",
        "select": "form-select",
        "button": "btn btn-primary",
        "unseen": "visually-hidden",
    },
    "bulma": {
        "sheet": "node_modules/bulma/css/bulma.min.css",
        "page": "section container content mt-5",
        "bar": "navbar is-fixed-top is-dark is-flex is-align-items-center is-gap-2 px-3 has-text-white",
        "row": "columns is-mobile",
        "column": "column",
        "card": "box",
        "title": "title",
        "badge": "tag is-success",
        "note": "notification is-warning",
        "scroller": "table-container",
        "table": "table is-striped is-fullwidth",
        "input": "input",
        "textarea": "textarea",
        "button": "button is-primary",
        "unseen": "is-sr-only",
    },
    "tailwind": {
        "sheet": "tailwind.css",
        "page": "mx-auto max-w-4xl space-y-4 px-6 py-16 text-slate-800",
        "bar": "fixed inset-x-0 top-0 flex gap-6 bg-slate-900 p-3 text-white",
        "row": "grid auto-cols-fr grid-flow-col gap-4",
        "card": "rounded-xl p-4 shadow ring-1 ring-slate-200",
        "title": "text-3xl font-bold tracking-tight",
        "badge": "rounded-full bg-emerald-100 px-2 text-xs uppercase text-emerald-800",
        "note": "border-s-4 border-amber-500 bg-amber-50 p-4",
        "scroller": "overflow-x-auto",
        "table": "min-w-full whitespace-nowrap tabular-nums **:px-3 **:py-1",
        "head": "bg-slate-800 text-white",
        "input": "block w-full rounded border p-2",
        "textarea": "block w-full rounded border p-2",
        "select": "block rounded border p-2",
        "button": "rounded bg-indigo-600 px-4 py-2 text-white",
        "unseen": "sr-only",
    },
    "uikit": {
        "sheet": "node_modules/uikit/dist/css/uikit.min.css",
        "page": "uk-container uk-section",
        "bar": "uk-position-fixed uk-position-top uk-flex uk-flex-around uk-background-secondary uk-light",
        "row": "uk-grid uk-grid-small uk-child-width-expand",
        "card": "uk-card uk-card-default uk-card-body uk-card-small",
        "title": "uk-heading-small",
        "badge": "uk-label uk-label-success",
        "note": "uk-alert uk-alert-warning",
        "scroller": "uk-overflow-auto",
        "table": "uk-table uk-table-striped uk-text-nowrap",
        "input": "uk-input",
        "textarea": "uk-textarea",
        "select": "uk-select",
        "button": "uk-button uk-button-primary",
        "unseen": "uk-hidden-visually",
    },
    "pico": {
        "sheet": "node_modules/@picocss/pico/css/pico.min.css",
        "page": "container",
        "bar": "container-fluid",
        "row": "grid",
        "scroller": "overflow-auto",
        "table": "striped",
    },
}

_FRAME = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Harbour Supplies</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="stylesheet" href="{sheet}">
<body>%s</body></html>"""
_GOODS = ("Anchor", "Bilge pump", "Compass", "Davit", "Echo sounder", "Fender", "Gangway", "Halyard")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def framework_pages() -> list[Page]:
    """Writes the pages, fetching the frameworks if they are not in the cache."""
    _FOLDER.mkdir(parents=True, exist_ok=True)
    bodies = {"invoice": _invoice(), "dashboard": _dashboard(), "ledger": _ledger()}
    pages = []
    has_changed = _write(_FOLDER / "versions.txt", "\n".join(_NPM))
    for framework, classes in _FRAMEWORKS.items():
        for kind, body in bodies.items():
            path = _FOLDER / f"{framework}-{kind}.html"
            has_changed |= _write(path, (_FRAME % body).format_map(defaultdict(str, classes)))
            pages.append(Page(f"{framework}--{kind}", framework, f"own pages on {framework}", path))
    if has_changed or not (_FOLDER / "tailwind.css").exists():
        _install()
    return pages


def _write(path: Path, text: str) -> bool:
    """Writes a file, and tells whether that changed it."""
    is_new = not path.exists() or path.read_text() != text
    if is_new:
        path.write_text(text)
    return is_new


def _install() -> None:
    (_FOLDER / "tailwind.css").unlink(missing_ok=True)
    (_FOLDER / "input.css").write_text('@import "tailwindcss" source(none); @source "./tailwind-*.html";')
    for command in (
        ["npm", "install", "--prefix", ".", "--silent", "--ignore-scripts", "--no-audit", *_NPM],
        ["node_modules/.bin/tailwindcss", "--input", "input.css", "--output", "tailwind.css"],
    ):
        subprocess.run(command, cwd=_FOLDER, check=True)


def _table(head: list[str], rows: list[list[str]]) -> str:
    titles = "".join(f"<th>{title}</th>" for title in head)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return (
        '<div class="{scroller}"><table class="{table}"><thead class="{head}">'
        f"<tr>{titles}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _cards(*texts: str) -> str:
    cards = (f'<div class="{{column}}"><article class="{{card}}">{text}</article></div>' for text in texts)
    return f'<div class="{{row}}">{"".join(cards)}</div>'


def _invoice() -> str:
    rows = [[name, str(n), f"{n * 137}.50", f"{n * n * 137.5:.2f}"] for n, name in enumerate(_GOODS, 1)]
    return f"""<main class="{{page}}"><h1 class="{{title}}">Invoice 20417</h1>
    <p><span class="{{badge}}">Paid</span> <span class="{{unseen}}">by bank transfer</span></p>
    {_cards("<b>From</b> Harbour Supplies, 14 Quay Street", "<b>To</b> Northern Ferries, 902 Pier Road")}
    {_table(["Item", "Quantity", "Price", "Amount"], [*rows, ["<b>Total</b>", "", "", "<b>28050.00</b>"]])}
    <p class="{{note}}">Returns are accepted within 30 days of delivery.</p></main>"""


def _dashboard() -> str:
    sections = "".join(
        f"<h2>{name}</h2><p>"
        + " ".join(f"In week {week} depot D{n}{week} shipped {n * 731 + week} units." for week in range(24))
        + "</p>"
        for n, name in enumerate(_GOODS, 1)
    )
    return f"""<nav class="{{bar}}"><b>Harbour</b> <span>Orders</span> <span>Customers</span></nav>
    <main class="{{page}}"><h1 class="{{title}}">Quarterly overview</h1>
    {_cards("Revenue <h3>84,215</h3>", "Backlog <h3>1,397</h3>", "Refunds <h3>2.6 %</h3>")}{sections}
    <pre><code>report --depots all --from 2024-01-01 --until 2024-03-31 --group-by customer,article \
--format csv --output quarterly-overview.csv --notify accounting</code></pre>
    <details><summary>Method</summary><p>Cancelled orders are left out.</p></details></main>"""


def _ledger() -> str:
    rows = [
        [f"{_GOODS[n % len(_GOODS)]} L{n}", *(str(10_000 + n * 100 + m) for m in range(12)), f"Sum{n}"]
        for n in range(40)
    ]
    remarks = "\n".join(f"Remark R{n}: counted again by the night shift." for n in range(6))
    return f"""<main class="{{page}}"><h1 class="{{title}}">Stock ledger</h1>
    {_table(["Article", *_MONTHS, "Year"], rows)}
    <form><label>Checked by <input class="{{input}}" value="Ingrid Halvorsen"></label>
    <label>Site <select class="{{select}}"><option>Bergen<option selected>Stavanger</select></label>
    <label>Remarks <textarea class="{{textarea}}" rows="2">{remarks}</textarea></label>
    <label><input type="checkbox" checked> Approved</label>
    <button class="{{button}}">Save</button></form></main>"""
