import re
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from comparator.core.colours import palette

CSS = (Path(__file__).parents[3] / "static/site/site.css").read_text()
LIGHT, DARK = (
    dict(re.findall(r"--([\w-]+): (#\w+);", block)) for block in re.findall(r":root \{[^}]*", CSS)
)
BACKGROUNDS = ("page", "surface", "sunken", "good-soft", "warn-soft", "bad-soft")


def luminance(colour):
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    shares = [value / 255 for value in bytes.fromhex(digits)]
    linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(one, other):
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@settings(max_examples=300)
@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\xff")
@example(b"\xff\xff\x00")
@example(b"\x00\x00\xff")
def test_text_keeps_its_contrast_with_any_accent(channels):
    shades = palette(f"#{channels.hex()}")
    pairs = [("#fff", shades.accent), (shades.header, shades.dark_accent)]
    pairs += [("#ccd6ee", shades.header), ("#dbe4fb", shades.hero)]
    for scheme, accent, soft in (
        (LIGHT, shades.accent, shades.soft),
        (DARK, shades.dark_accent, shades.dark_soft),
    ):
        pairs += [(accent, scheme[name]) for name in BACKGROUNDS]
        pairs += [(text, soft) for text in (accent, scheme["text"], scheme["muted"])]

    assert min(contrast(*pair) for pair in pairs) >= 4.5


def test_a_colour_that_has_the_contrast_is_used_as_it_is():
    assert palette("#7a4a21").accent == "#7a4a21"
