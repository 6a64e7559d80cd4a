"""Shades of the site's accent colour. Each has a luminance at which text keeps its contrast."""

import colorsys
from typing import NamedTuple

from PIL import ImageColor

_MUTED = 0.6  # the most saturation that a large background gets


class Palette(NamedTuple):
    accent: str  # links, and buttons under white text
    soft: str  # a background for the accent
    header: str
    hero: str
    dark_accent: str
    dark_soft: str


def palette(colour: str) -> Palette:
    """The bounds leave every pair in site.css above WCAG's 4.5 to 1, in light and dark."""
    return Palette(
        accent=_shade(colour, 0, 0.12),
        soft=_shade(colour, 0.86, 0.86),
        header=_shade(colour, 0.012, 0.012, _MUTED),
        hero=_shade(colour, 0.05, 0.05),
        dark_accent=_shade(colour, 0.42, 1),
        dark_soft=_shade(colour, 0.025, 0.025, _MUTED),
    )


def _shade(colour: str, least: float, most: float, most_saturation: float = 1) -> str:
    """The colour itself, or its hue at the nearest lightness whose luminance is within bounds."""
    channels = tuple(channel / 255 for channel in ImageColor.getrgb(colour))
    if least <= _luminance(channels) <= most:
        return colour
    wanted = min(max(_luminance(channels), least), most)
    hue, _, saturation = colorsys.rgb_to_hls(*channels)
    low, high = 0.0, 1.0
    for _ in range(12):
        lightness = (low + high) / 2
        channels = colorsys.hls_to_rgb(hue, lightness, min(saturation, most_saturation))
        low, high = (lightness, high) if _luminance(channels) < wanted else (low, lightness)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def _luminance(channels: tuple[float, ...]) -> float:
    """WCAG's relative luminance of sRGB."""
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
