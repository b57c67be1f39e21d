"""What the source stage hands to the planner."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import Problem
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
    # Our own JavaScript function, run after loading, for a tree that HTML cannot express.
    restore_script: str | None = None
    # Why this document must be rendered in one piece.
    whole_because: str | None = None
    # Whether any engine would draw it rightly.
    is_engine_free: bool = False
    attachments: list[AttachedFile] = field(default_factory=list)
