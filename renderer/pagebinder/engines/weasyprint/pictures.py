"""Converts the pictures that WeasyPrint 70 writes wrongly.

It declares 8 bits for every sample, whatever the file has. It passes all but JPEG through PNG, which knows no
CMYK. And it overlooks transparency that is part of a palette, as in Noto's emoji.
"""

from typing import Any

from PIL import Image, ImageMath
from weasyprint.images import RasterImage

_WRITTEN_MODES = ("1", "L", "LA", "P", "RGB", "RGBA")

_set_up_image = RasterImage.__init__


def install() -> None:
    RasterImage.__init__ = _set_up_converted


def _set_up_converted(raster: Any, image: Any, image_id: str, data: Any, *rest: Any, **named: Any) -> None:
    if image.mode == "P" and image.has_transparency_data:
        image, data = image.convert("RGBA"), None
    elif image.mode not in _WRITTEN_MODES and image.format not in ("JPEG", "MPO"):
        image, data = _with_eight_bits(image), None
    _set_up_image(raster, image, image_id, data, *rest, **named)


def _with_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode == "F":
        return image.point(lambda level: level * 255).convert("L")
    if not image.mode.startswith("I"):
        return image.convert("RGBA" if image.has_transparency_data else "RGB")
    # Pillow's own conversion clips at 255, and does not scale.
    levels = image.convert("I")
    clear = levels.info.pop("transparency", None)
    grey = levels.point(lambda level: level / 257 + 0.5).convert("L")
    if clear is not None:
        opaque = ImageMath.lambda_eval(lambda given: (given["levels"] != clear) * 255, levels=levels)
        grey.putalpha(opaque.convert("L"))
    return grey
