"""The HTML elements and the letters that WeasyPrint draws as a browser does."""

from pagebinder.engines.weasyprint.known import words

ELEMENTS = words("""
    a abbr acronym address area article aside b base bdi big blockquote body br caption center cite code col
    colgroup data datalist dd del details dfn dir div dl dt em embed figcaption figure font footer form h1 h2
    h3 h4 h5 h6 head header hgroup hr html i img ins kbd label li link listing main map mark menu meta nav
    nobr noembed noframes noscript object ol output p param picture pre q s samp script section slot small
    source span strike strong style sub summary sup table tbody td template tfoot th thead time title tr
    track tt u ul var wbr xmp
""")

# The inside of a character class.
LETTERS = (
    "\x00-\u058f"  # Latin, Greek, Cyrillic and Armenian
    "\u10a0-\u11ff"  # Georgian and Hangul
    "\u1d00-\u202a\u202c\u202d\u202f-\u2066\u2068-\u2bff"  # more of those, punctuation and symbols
    "\u2c60-\u2c7f\u2e00-\u9fff\ua640-\ua69f\ua700-\ua7ff\uac00-\ud7ff"  # Chinese, Japanese and Korean
    "\ue000-\ufb17\ufe00-\ufe6f\ufeff-\uffff"  # icon fonts, ligatures and full-width forms
    "\U0001d400-\U0001d7ff\U0001f000-\U0010ffff"  # mathematical letters, emoji and rare ideographs
)
