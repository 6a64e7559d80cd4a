"""A basket's lines as links, cookies and reports spell them: `12:2,15:1`."""

import re
from collections.abc import Mapping

from django.utils.translation import gettext as _

from comparator.analysis.basket.planning import BasketError

_LINE = re.compile(r"([0-9]{1,15})(?::([0-9]{1,15}))?")


def read_items(items: str) -> dict[int, int]:
    """Quantities by product. A product without one counts once. Raises BasketError."""
    quantities: dict[int, int] = {}
    for item in filter(None, items.replace(" ", "").split(",")):
        if not (line := _LINE.fullmatch(item)):
            raise BasketError(_("Write product:quantity pairs, such as 12:2,15:1."))
        product_id = int(line[1])
        quantities[product_id] = quantities.get(product_id, 0) + int(line[2] or 1)
    return quantities


def spell_items(quantities: Mapping[int, int]) -> str:
    return ",".join(f"{pk}:{quantity}" for pk, quantity in quantities.items())
