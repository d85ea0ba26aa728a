"""A card's art at a size that fits a phone."""

import io
from contextlib import suppress
from functools import lru_cache

from takeback.core.versions.gallery import Gallery

LONGEST_SIDE = 640


@lru_cache(maxsize=512)
def fitting_picture(gallery: Gallery, key: str) -> tuple[str, bytes] | None:
    """Its media type and its content. None if the version has no such picture, or it is damaged."""
    from PIL import Image, ImageOps

    name, content = gallery.picture(key) or ("", b"")
    if name.lower().endswith(".svg"):
        return "image/svg+xml", content
    with (
        suppress(OSError, ValueError, Image.DecompressionBombError),
        Image.open(io.BytesIO(content)) as image,
    ):
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        ImageOps.exif_transpose(image).convert("RGBA").save(out := io.BytesIO(), "WEBP", quality=75)
        return "image/webp", out.getvalue()
    return None
