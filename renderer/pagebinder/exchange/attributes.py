"""Every attribute that pagebinder puts on elements, with who writes it and who reads it.

Chromium's scripts spell those that they read as `dataset.pbMark` and so on.
"""

# Written by the plan, for the engines' adapters.
# The running strings that the element sets, as JSON. Read by an engine without `string-set`.
STRINGS = "data-pb-strings"
# The element's `bookmark-level`. Read by an engine without that property.
OUTLINE_LEVEL = "data-pb-level"
# On an element that names a page. Read by an engine that reports only flagged elements.
NAMES_PAGE = "data-pb-page"
# On an element that may still be on a page after the flow has moved on. Read by the same engines.
OVERHANG = "data-pb-overhang"
# On `html`, if very many cells have ids and nothing links to one. The same engines then do not report them.
IDLE_CELLS = "data-pb-idle"
# On the main column of a page layout. An adapter reports its width, and how far its sides reach.
COLUMN = "data-pb-column"
# On what may stand beside such a column, and is therefore in each of its windows.
SIDE = "data-pb-side"
# On `html` and `body`, if their backgrounds are drawn apart. An adapter reports where the body ends.
BACKDROP = "data-pb-backdrop"
# A running element's number. An adapter reports its page, and the merge draws it in the margins.
RUNNING = "data-pb-running"
# On an element with a break to a left or right page. Read by an adapter that adds the blank page itself.
SIDED = "data-pb-sided"
# The pseudo-elements that may hold a `leader()`. Read by an adapter that draws the dots itself.
LEADER = "data-pb-leader"

# Written by the plan, for the margin layer.
# On a fixed element that prints a page number, and is therefore drawn page by page. Fitting reads it too.
NUMBERED = "data-pb-numbered"
# On what stands for the body around a detached copy of an element.
BODY_COPY = "data-pb-body"

# Written into the margin layer, for an adapter that lays out margin boxes itself.
# The edge or corner of the page that an element stands for, and the margin box that one inside it does.
EDGE = "data-pb-edge"
BOX = "data-pb-box"
# The tag of the element that it should inherit from, in place of its parent.
INHERITS = "data-pb-inherits"

# Written by the plan, for the stylesheets that it rewrites. A number follows the two prefixes.
# The value of a `target-counter()` or its kin, which the sheet reads with `attr()`.
REFERENCE_PREFIX = "data-pb-ref"
# On the elements that a selector such as `:nth-child()` matches in the whole document.
PINNED_PREFIX = "data-pb-s"
# The id that the author gave, where ours may take its place. Chromium's scripts write it too.
OWN_ID = "data-pb-id"
# On a block before which `seams: PageBreak` starts a page.
ADDED_BREAK = "data-pb-break"

# Written by the plan, and read by nothing: the hash of an image's file, which so enters its chunk's key.
DIGEST = "data-pb-digest"

# Written into a window, for the engines' adapters.
# A block's position in the flow. The adapter reports where it lands.
MARK = "data-pb-mark"
# A row's position in the flow. The adapter reports it if it widens a column.
ROW = "data-pb-row"
# On the rows that are taken to set a table's column widths.
WIDEST_ROW = "data-pb-widest"

# Written and read by Chromium's scripts: what fitting could not save, as JSON.
LOSS = "data-pb-loss"

# Written into a window, for the window's own stylesheet.
# On an ancestor that is opened again after a cut.
REOPENED = "data-pb-open"
# On a table's part or a column's side that is repeated from another window, and must not count again.
COPY = "data-pb-copy"
# On the row that a window starts at.
FIRST_ROW = "data-pb-start"
# On the flex item that a window starts at, if no break is forced there.
FIRST_ITEM = "data-pb-item"
# On an empty copy of an ancestor, which only lends its styles.
SHELL = "data-pb-shell"

# Written and read by the selector matcher, which removes them again.
# On elements that have many siblings.
IN_CROWD = "data-pb-crowd"
# On those of them that an `:nth-*()` matches. A number follows.
NTH_PREFIX = "data-pb-nth"
