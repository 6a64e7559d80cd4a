"""Shop software's product exports, whose rows depend on earlier rows.

Each function gives one that completes a row's cells, and says whether the row is an offer.
"""

import re
from collections.abc import Callable
from urllib.parse import quote

from extraction.feeds.cells import read_figure, read_flag, read_id
from extraction.feeds.items import BadRow, Cells, plain_text
from extraction.values import Availability

OPTIONS = ("option1", "option2", "option3")

_SHOPIFY_SHARED = (
    "name", "brand", "description", "category", "image", "condition", "for_sale", "status",
    *(f"{option}_name" for option in OPTIONS),
)  # fmt: skip
_WOOCOMMERCE_SHARED = ("category", "brand", "image", "description")
_LIST_SEPARATOR = re.compile(r"(?<!\\),")

Completer = Callable[[Cells], bool]


def shopify() -> Completer:
    """Only a product's first row describes it. Rows without a price add pictures."""
    products: dict[str, dict[str, str]] = {}

    def complete(cells: Cells) -> bool:
        handle = cells["group"]
        if cells["name"]:
            products[handle] = {name: cells[name] for name in _SHOPIFY_SHARED if cells[name]}
        if not cells["price"]:
            return False
        if handle not in products:
            raise BadRow(f"No earlier row gives '{handle[:60]}' a title.")
        cells.update({name: cell for name, cell in products[handle].items() if not cells[name]})
        cells["id"] = "/".join(filter(None, [handle, *(cells[option] for option in OPTIONS)]))
        cells["url"] = f"/products/{quote(handle)}"
        cells["sku"] = cells["sku"].lstrip("'")
        if cells["option1"] == "Default Title":
            cells["option1"] = ""
        quantity = read_figure(cells["stock"])
        if "stock_tracker" in cells and not cells["stock_tracker"]:
            cells["availability"] = Availability.IN_STOCK  # untracked goods can always be bought
        elif quantity is not None and quantity <= 0:
            sells_on = cells["sells_on"].casefold() == "continue" or read_flag(cells["sells_on"])
            cells["availability"] = Availability.PREORDER if sells_on else ""
        return True

    return complete


def woocommerce() -> Completer:
    """Variable and grouped products have no price: their variations and parts do."""
    parents: dict[str, dict[str, str]] = {}

    def complete(cells: Cells) -> bool:
        number = read_id(cells["id"])
        # 0 is private, -1 a draft and 2 pending review.
        is_live = (
            read_figure(cells["for_sale"]) in (1, None)
            and read_flag(cells["for_sale"]) is not False
        )
        if "variable" in cells["kind"].casefold():
            shared = {name: cells[name] for name in _WOOCOMMERCE_SHARED}
            parents[f"id:{number}"] = parents[cells["sku"]] = shared if is_live else {}
        parent = parents.get(cells["group"]) if cells["group"] else None
        if not (cells["price"] or cells["sale_price"]):
            return False
        if not is_live or parent == {}:
            cells["for_sale"] = "no"
        cells.update({name: cell for name, cell in (parent or {}).items() if not cells[name]})
        for name in ("brand", "image", "category"):
            cells[name] = _LIST_SEPARATOR.split(cells[name])[0].replace("\\,", ",").strip()
        cells["name"] = plain_text(cells["name"]) or ""
        cells["description"] = cells["description"].replace("\\n", " ")
        cells["url"] = cells["url"] or (f"?p={number}" if number.isdecimal() else "")
        cells["id"] = number or cells["sku"]
        for option in OPTIONS:  # a simple product's attributes describe it; they are no choice
            if "," in cells[option]:
                cells[option] = ""
        cells["is_single"] = "" if cells["group"] else "yes"
        return True

    return complete


def magento() -> Completer:
    """A product's further rows hold only what its other store views change."""
    skus: set[str] = set()

    def complete(cells: Cells) -> bool:
        is_further = cells["store_view"] and cells["sku"] in skus
        skus.add(cells["sku"])
        return not is_further

    return complete


COMPLETERS: dict[str, Callable[[], Completer]] = {
    "shopify": shopify,
    "woocommerce": woocommerce,
    "magento": magento,
}
