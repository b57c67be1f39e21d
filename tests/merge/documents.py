"""A short report with all that finishing must carry across cuts."""

from PIL import Image

ROWS, ITEMS = 45, 14
SMALL_PAGES = "@page { size: 110mm 100mm; margin: 12mm }"


def page(body, css="", head="<title>Report</title>", language="en"):
    return (
        f'<!doctype html><html lang="{language}"><meta charset=utf-8>{head}'
        f"<style>{SMALL_PAGES} body {{ font: 10pt 'DejaVu Sans' }} {css}</style>{body}"
    )


def report(folder):
    Image.new("RGBA", (40, 40), (200, 0, 0, 128)).save(folder / "red.png")
    (folder / "data.csv").write_text("a,b\n1,2\n")
    items = "".join(f"<li><p>item{n}</p><p>detail{n}</p><ul><li>point{n}</ul>" for n in range(ITEMS))
    terms = "".join(f"<dt>term{n}<dd>meaning{n}" for n in range(30))
    # The last row is wider than the others.
    rows = "".join(
        f"<tr><th>row{n}<td><a href=#start>up</a>{'<td>more' * (n == ROWS - 1)}" for n in range(ROWS)
    )
    body = f"""
    <h1 id=start>Opening</h1><main><section style="background: #ffd">
    <p>Plain <b>bold</b> office <a href="https://example.com/a(b)">outer <i>link</i></a>
    <span lang=ja>日本語</span> 😀 ນ້ຳ بِسْمِ اللَّهِ <img src=red.png alt="A red square"><img src=red.png alt="">
    <p style="opacity: .5">faint<p aria-hidden=true>ornament</p>
    <svg width=20 height=20><title>A dot</title><circle r=5 cx=9 cy=9 /></svg>
    <h3>Steps</h3><ol>{items}</ol><dl>{terms}</dl><h2>Figures</h2>
    <table border=1><caption>Ledger</caption><thead><tr><th>Name<th>Way</thead><tbody>{rows}</tbody>
    <tfoot><tr><td colspan=2>Total</tfoot></table>
    </section></main><div style="position: fixed; top: 0; right: 0">Stamp</div>"""
    head = """<title>Report &amp; résumé</title><meta name=author content="A. &lt;Writer&gt;">
    <meta name=description content="What happened"><meta name=keywords content="one,two">"""
    (folder / "report.html").write_text(page(body, head=head), encoding="utf-8")
    return folder / "report.html"
