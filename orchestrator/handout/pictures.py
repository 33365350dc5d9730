"""Pictures in a format and size that every provider takes."""

import io
import warnings

from PIL import Image, ImageOps

LONGEST_SIDE = 1568
MAX_PIXELS = 80_000_000
# Anthropic's limits: 5 MB in base64, and this side once a request holds many pictures.
_MAX_BYTES, _MAX_SIDE = 3_750_000, 2000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_ORIENTATION = 0x0112


class TooLarge(ValueError):
    """A sound file that is past a limit."""


def opened(content: bytes) -> Image.Image:
    try:
        # Pillow's own limit lies above ours.
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    check_size(*image.size)
    image.load()
    return image


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_many_pixels()


def _too_many_pixels() -> TooLarge:
    return TooLarge(f"it has over {MAX_PIXELS:,} pixels")


def fits(image: Image.Image, size: int) -> bool:
    """A photo that is stored on its side does not, since providers drop the note that turns it."""
    return size <= _MAX_BYTES and max(image.size) <= _MAX_SIDE and image.getexif().get(_ORIENTATION, 1) == 1


def as_jpeg(image: Image.Image, side: int = LONGEST_SIDE) -> bytes:
    small, file = ImageOps.exif_transpose(image).convert("RGBA"), io.BytesIO()
    small.thumbnail((side, side))
    flat = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB")
    flat.save(file, "JPEG", quality=90, subsampling=0)
    return file.getvalue()


def slices(image: Image.Image, most: int) -> list[Image.Image]:
    """A long screenshot in overlapping parts, from the top. Shrunk whole, its words could not be read."""
    image = ImageOps.exif_transpose(image)
    count = min(most, round(image.height / max(1.5 * image.width, LONGEST_SIDE)))
    if count < 2:
        return [image]
    step, overlap = image.height / count, 40
    spans = ((max(0, at * step - overlap), min(image.height, (at + 1) * step + overlap)) for at in range(count))
    return [image.crop((0, round(top), image.width, round(bottom))) for top, bottom in spans]
