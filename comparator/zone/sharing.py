"""The picture that messengers and social sites show with a link.

It names no price, because they keep it long after the price has changed.
"""

from math import ceil

import font_roboto
from PIL import Image, ImageDraw, ImageFont

from comparator.core.colours import palette
from comparator.core.models import Blob, SiteSettings
from comparator.core.pictures import encoded, read_picture

WIDTH, HEIGHT = 1200, 630
BAND_HEIGHT, MARGIN = 120, 40
USUAL_ACCENT = "#1f4fd8"

_Box = tuple[int, int, int, int]  # left, top, width, height


def share_picture(site: SiteSettings, goods: Blob | None = None) -> bytes:
    """A JPEG of the goods, or else of the logo, above a band with the site's name."""
    card = Image.new("RGB", (WIDTH, HEIGHT), "white")
    if site.share_picture and not goods:
        _paste(card, site.share_picture, (0, 0, WIDTH, HEIGHT))
        return encoded(card, "JPEG")
    band_top = 0
    if shown := goods or site.logo:
        band_top, margin = HEIGHT - BAND_HEIGHT, MARGIN if goods else 3 * MARGIN
        _paste(card, shown, (margin, margin, WIDTH - 2 * margin, band_top - 2 * margin))
    card.paste(palette(site.accent or USUAL_ACCENT).hero, (0, band_top, WIDTH, HEIGHT))
    _write(card, site.shown_name, (band_top + HEIGHT) // 2, size=56 if shown else 96)
    return encoded(card, "JPEG")


def _paste(card: Image.Image, blob: Blob, box: _Box) -> None:
    left, top, width, height = box
    picture = read_picture(blob.read(), WIDTH)
    scale = min(width / picture.width, height / picture.height)
    picture = picture.resize((ceil(picture.width * scale), ceil(picture.height * scale)))
    corner = (left + (width - picture.width) // 2, top + (height - picture.height) // 2)
    card.paste(picture, corner, picture)


def _write(card: Image.Image, text: str, middle: int, size: int) -> None:
    if any(letter > "\u052f" for letter in text if letter.isalpha()):
        return  # the font has Latin, Greek and Cyrillic
    font = ImageFont.truetype(font_roboto.font_files["RobotoBold"], size)
    fitting = size * (WIDTH - 2 * MARGIN) / max(font.getlength(text), 1)
    font = font.font_variant(size=min(size, fitting))
    ImageDraw.Draw(card).text((WIDTH // 2, middle), text, "white", font, anchor="mm")
