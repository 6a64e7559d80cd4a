"""A basket's lines as links, cookies and reports spell them: `12:2,15~red:1`."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from django.utils.translation import gettext as _

from comparator.analysis.basket.items import Item
from comparator.analysis.basket.planning import BasketError
from comparator.catalogue.loading import colour_key

_LINE = re.compile(r"([0-9]{1,15})(?:~([^:]*))?(?::([0-9]{1,15}))?")


def read_lines(items: str) -> dict[Item, int]:
    """Quantities by item. An item without one counts once. Raises BasketError."""
    quantities: dict[Item, int] = {}
    for spelled in filter(None, items.replace(" ", "").split(",")):
        if not (line := _LINE.fullmatch(spelled)):
            raise BasketError(_("Write product:quantity pairs, such as 12:2,15:1."))
        item = Item(int(line[1]), colour_key(unquote(line[2] or "")))
        quantities[item] = quantities.get(item, 0) + int(line[3] or 1)
    return quantities


def read_items(items: str) -> dict[int | Item, int]:
    """As `read_lines`, with a product's id standing for an item in any colour."""
    return {item if item.colour else item.product: n for item, n in read_lines(items).items()}


def spell_items(quantities: Mapping[int, int] | Mapping[Item, int]) -> str:
    return ",".join(f"{item}:{quantity}" for item, quantity in quantities.items())
