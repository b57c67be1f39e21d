"""The SVG that WeasyPrint draws as a browser does. Names are in lower case."""

from pagebinder.engines.weasyprint.known import words

# Not gradients: it writes them as patterns that poppler, which many viewers use, draws as a few dots.
ELEMENTS = words("""
    svg g defs symbol use a title desc metadata style image path rect circle ellipse line polyline polygon
    text tspan clippath marker
""")
# How the names start of those that it leaves out, or draws as something else.
UNDRAWN_ELEMENTS = ("fe", "textpath")

# Attributes and properties that it follows with any plain value.
SETTINGS = words("""
    x y x1 y1 x2 y2 cx cy r rx ry fx fy dx dy width height d points viewbox preserveaspectratio transform
    color fill fill-opacity fill-rule opacity display visibility overflow stroke stroke-width stroke-opacity
    stroke-linecap stroke-linejoin stroke-miterlimit stroke-dasharray stroke-dashoffset clip-path
    marker marker-start marker-mid marker-end
    markerwidth markerheight markerunits refx refy orient font-family font-size font-style text-anchor
""")
# Those that it follows with these values only.
KEYWORDS = {
    "font-weight": words("normal bold 100 200 300 400 500 600 700 800 900"),
    "dominant-baseline": words("auto alphabetic middle central"),
    "alignment-baseline": words("auto baseline"),
    "clippathunits": words("userspaceonuse"),
    "direction": words("ltr"),
    "writing-mode": words("horizontal-tb lr-tb lr"),
}
# With these, any other does nothing.
NEUTRAL_VALUES = words("none normal auto 0 0px")
# Those that change nothing in the drawing itself. The last few place it on the page.
UNDRAWN_SETTINGS = words("""
    id class style href xmlns version baseprofile type role focusable tabindex lang target title name alt
    media enable-background cursor pointer-events shape-rendering text-rendering image-rendering
    color-rendering color-interpolation color-interpolation-filters clip-rule isolation zoomandpan
    contentscripttype contentstyletype line-height transition position top right bottom left float
    vertical-align max-width max-height margin margin-top margin-right margin-bottom margin-left border
""")
# How the names start of those that matter only to text.
TEXT_SETTINGS = ("font", "text-", "letter-", "word-", "white-space", "writing-mode")

# The page's stylesheets do not reach into a drawing. These properties are for drawings alone,
PAINT_PROPERTIES = (
    *("fill", "stroke", "stop-", "marker-", "flood-", "paint-order", "vector-effect", "text-anchor"),
    *("dominant-baseline", "alignment-baseline"),
)
# and these are for drawings too.
SHARED_PROPERTIES = ("font", "opacity", "display", "visibility", "transform", "letter-spacing")
