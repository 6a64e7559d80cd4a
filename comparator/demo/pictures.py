"""Simple drawings of the sample goods."""

import io
from functools import cache

from PIL import Image, ImageDraw

SIDE = 800  # drawn large and scaled down, which smooths the edges
BODY = {
    "Black": "#2b2f38",
    "Blue": "#3567b7",
    "Green": "#3f8f6b",
    "Red": "#c2453d",
    "Silver": "#a3abb8",
    "White": "#dfe3ea",
}
DARK, SCREEN, GLOW = "#171a21", "#4a78d0", "#f5c46b"

# Rounded boxes: left, top, right, bottom, corner radius, and colour (None for the item's own).
# An arc is a box with no radius.
DRAWINGS: dict[str, list[tuple[int, int, int, int, int | None, str | None]]] = {
    "headphones": [
        (170, 130, 630, 690, None, None),
        (215, 400, 300, 650, 40, DARK),
        (500, 400, 585, 650, 40, DARK),
        (135, 385, 255, 665, 60, None),
        (545, 385, 665, 665, 60, None),
    ],
    "phones": [
        (245, 80, 555, 720, 55, None),
        (265, 100, 535, 700, 40, SCREEN),
        (330, 330, 470, 470, 70, GLOW),
        (360, 118, 440, 142, 12, DARK),
    ],
    "televisions": [
        (370, 560, 430, 640, 0, DARK),
        (270, 625, 530, 650, 12, None),
        (50, 160, 750, 580, 16, None),
        (68, 178, 732, 562, 6, SCREEN),
        (520, 230, 640, 350, 60, GLOW),
    ],
    "kettles": [
        (260, 110, 560, 450, None, DARK),
        (120, 310, 300, 380, 30, None),
        (220, 260, 600, 650, 90, None),
        (380, 225, 440, 275, 20, DARK),
        (490, 370, 530, 560, 20, SCREEN),
        (200, 630, 620, 685, 22, DARK),
    ],
    "coffee": [
        (180, 120, 620, 690, 40, None),
        (230, 320, 570, 630, 20, DARK),
        (350, 300, 450, 390, 14, BODY["Silver"]),
        (335, 500, 465, 630, 30, "#ffffff"),
        (240, 175, 420, 255, 14, SCREEN),
        (490, 180, 560, 250, 35, GLOW),
    ],
    "beans": [
        (230, 150, 570, 700, 36, None),
        (215, 110, 585, 175, 12, DARK),
        (285, 330, 515, 590, 20, "#ffffff"),
        (355, 395, 445, 525, 45, "#6b4226"),
    ],
}


@cache
def picture(kind: str, colour: str) -> bytes:
    image = Image.new("RGB", (SIDE, SIDE), "white")
    pen = ImageDraw.Draw(image)
    for left, top, right, bottom, radius, fill in DRAWINGS[kind]:
        box, paint = (left, top, right, bottom), fill or BODY[colour]
        if radius is None:
            pen.arc(box, 180, 360, paint, width=44)
        else:
            pen.rounded_rectangle(box, radius, paint)
    png = io.BytesIO()
    image.reduce(2).save(png, "PNG")
    return png.getvalue()
