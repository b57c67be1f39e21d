"""Flows and stylesheets for table tests, with no engine."""

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.css.cascade import Cascade
from pagebinder.css.conditions import Medium
from pagebinder.exchange.flow import BODY, Block, Container, Flow
from pagebinder.exchange.head import Head

TABLE, SECTION = 2, 3


def flow_of(*blocks):
    """A flow of these blocks, between the empty ones that open and close every flow."""
    containers = [Container(-1, "html", {}), Container(0, "body", {})]
    containers += [Container(BODY, "table", {}), Container(TABLE, "tbody", {})]
    return Flow("", Head(), containers, [Block(BODY, can_cut=False), *blocks, Block(BODY)])


def page(text="text", *, forced="", pages=1.0):
    return Block(BODY, f"<p>{text}</p>", pages, pages, forced)


def row(pages=0.02):
    return Block(SECTION, "<tr><td>cell</td></tr>", pages, pages, is_row=True)


def medium(engine, kind="print"):
    return Medium(engine, kind, 640, 970)


def styled(html, style, engine):
    """The tree and its cascade."""
    tree = LexborHTMLParser(html)
    return tree, Cascade(tree, [css.parse_sheet(style)], medium(engine))
