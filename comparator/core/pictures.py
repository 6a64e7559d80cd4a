"""Reading a picture from a shop or an admin. Only its pixels are kept, encoded afresh."""

from io import BytesIO

from PIL import Image, ImageOps

SIDE = 480
MAX_BYTES = 10_000_000
MAX_PIXELS = 25_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")


class UnusablePicture(Exception):
    """Its message is for people."""


def read_picture(content: bytes, side: int = SIDE) -> Image.Image:
    """Upright, and no larger than `side` either way."""
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise UnusablePicture(f"The picture has more than {MAX_PIXELS:,} pixels.")
            image.draft("RGB", (side, side))
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnusablePicture("The file is not a picture that we can read.") from error
    picture.thumbnail((side, side))
    return picture


def encoded(picture: Image.Image, file_format: str) -> bytes:
    content = BytesIO()
    picture.save(content, file_format, quality=82)
    return content.getvalue()
