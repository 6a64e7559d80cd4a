"""Where to buy a list of products: the best single shop, and the cheapest split across shops."""

from comparator.analysis.basket.items import Item
from comparator.analysis.basket.links import read_items, read_lines, spell_items
from comparator.analysis.basket.planning import (
    MAX_LINES,
    MAX_QUANTITY,
    BasketError,
    BasketPlan,
    Line,
    Order,
    Split,
    plan_basket,
)

__all__ = [
    "MAX_LINES",
    "MAX_QUANTITY",
    "BasketError",
    "BasketPlan",
    "Item",
    "Line",
    "Order",
    "Split",
    "plan_basket",
    "read_items",
    "read_lines",
    "spell_items",
]
