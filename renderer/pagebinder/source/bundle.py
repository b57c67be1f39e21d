"""What the source stage hands to the planner."""

from dataclasses import dataclass, field
from urllib.parse import urldefrag

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import Problem
from pagebinder.css.library import Library
from pagebinder.css.stylesheets import SheetReader, parse_at
from pagebinder.engines.traits import Traits
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.finishing import AttachedFile


@dataclass
class Bundle:
    """A static document: scripts have run, and all that it can load is in `assets`."""

    tree: LexborHTMLParser
    # The document's own address, and what its relative URLs start from (they differ with <base>).
    url: str
    base_url: str
    assets: Assets
    engine: Traits
    engine_reason: str
    # Only those known already. An asset that failed is reported when an engine asks for it.
    warnings: list[Problem] = field(default_factory=list)
    # Of the book that it is in.
    library: Library | None = None
    # Our own JavaScript function, run after loading, for a tree that HTML cannot express.
    restore_script: str | None = None
    # Why this document must be rendered in one piece.
    whole_because: str | None = None
    # Whether any engine would draw it rightly.
    is_engine_free: bool = False
    attachments: list[AttachedFile] = field(default_factory=list)

    def sheet_reader(self, *, knows_only_media_types: bool = False) -> SheetReader:
        """Makes a reader for the stylesheets of the tree as it is now."""
        parse = self.library.parser_for(self.tree) if self.library else parse_at
        return SheetReader(self.assets, urldefrag(self.base_url).url, parse, knows_only_media_types)
