"""The sample shops' pages. Each shop has its own templates, addresses and way with words."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from babel.numbers import format_currency
from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.utils.text import slugify

from comparator.demo.stock import StockedItem, all_items, stock_of

PER_PAGE = 4
KITCHEN_GOODS = ("kettles", "coffee", "beans")


@dataclass(frozen=True)
class Storefront:
    name: str
    folder: str
    locale: str
    title_pattern: str
    product_path: str
    category_path: str
    next_page: str
    departments: tuple[str, str]
    categories: tuple[str, ...]  # in the order of goods.toml
    shipping_flat: str
    free_shipping_from: str

    def category_trails(self) -> dict[str, tuple[str, str]]:
        kinds = dict.fromkeys(item.kind for item in all_items())
        return {
            kind: (self.departments[kind in KITCHEN_GOODS], name)
            for kind, name in zip(kinds, self.categories, strict=True)
        }

    def money(self, amount: Decimal | None) -> str:
        return "" if amount is None else format_currency(amount, "EUR", locale=self.locale)


STOREFRONTS = (
    Storefront(
        name="Voltmark",
        folder="voltmark",
        locale="en_IE",
        title_pattern="{brand} {code} {english}, {colour}",
        product_path="/products/{slug}",
        category_path="/collections/{slug}",
        next_page="?page={}",
        departments=("Electronics", "Kitchen"),
        categories=(
            "Headphones",
            "Mobile Phones",
            "Televisions",
            "Kettles",
            "Coffee Machines",
            "Coffee Beans",
        ),
        shipping_flat="4.90",
        free_shipping_from="100",
    ),
    Storefront(
        name="Corner Shop",
        folder="cornershop",
        locale="en_IE",
        title_pattern="{english} by {brand} ({code})",
        product_path="/show.cgi?item={number}",
        category_path="/list.cgi?shelf={slug}",
        next_page="&p={}",
        departments=("Tech", "Kitchen Appliances"),
        categories=(
            "Headphones",
            "Smartphones",
            "TVs",
            "Electric Kettles",
            "Coffee Makers",
            "Coffee Beans",
        ),
        shipping_flat="6.50",
        free_shipping_from="",
    ),
    Storefront(
        name="Nordlicht Technik",
        folder="nordlicht",
        locale="de_DE",
        title_pattern="{brand} {german} {code}",
        product_path="/artikel/{number}-{slug}.html",
        category_path="/kategorie/{slug}/",
        next_page="seite/{}/",
        departments=("Elektronik", "Küche"),
        categories=(
            "Kopfhörer",
            "Handys",
            "Fernseher",
            "Wasserkocher",
            "Kaffeemaschinen",
            "Kaffeebohnen",
        ),
        shipping_flat="3.95",
        free_shipping_from="50",
    ),
)


class Pages:
    """One shop's pages in one season."""

    def __init__(self, shop: Storefront, season: int) -> None:
        self.shop = shop
        self.menu = {
            kind: {
                "department": department,
                "name": name,
                "path": shop.category_path.format(slug=slugify(name)),
            }
            for kind, (department, name) in shop.category_trails().items()
        }
        self.cards = [self._card(stocked) for stocked in stock_of(shop.name, season)]

    def by_path(self) -> dict[str, str]:
        pages = {"/": self._render("home", cards=self.cards[::7])}
        for category in self.menu.values():
            shelf = [card for card in self.cards if card["category"] is category]
            pages |= self._listings(category, shelf)
            for card in shelf:
                related = [other for other in shelf if other is not card][:2]
                pages[card["path"]] = self._render("product", product=card, cards=related)
        return pages

    def search(self, query: str) -> str:
        words = query.casefold().split()
        hits = [c for c in self.cards if all(word in c["title"].casefold() for word in words)]
        return self._render("listing", heading=f"Results for {query}", cards=hits)

    def _listings(self, category: dict[str, str], shelf: list[dict[str, Any]]) -> dict[str, str]:
        paginator = Paginator(shelf, PER_PAGE)
        later = [self.shop.next_page.format(number) for number in paginator.page_range[1:]]
        paths = [category["path"] + ending for ending in ["", *later]]
        shared = {"heading": category["name"], "category": category, "paths": paths}
        return {
            path: self._render("listing", cards=page, **shared)
            for path, page in zip(paths, paginator, strict=True)
        }

    def _card(self, stocked: StockedItem) -> dict[str, Any]:
        item = stocked.item
        english, german = item.names
        title = self.shop.title_pattern.format(english=english, german=german, **vars(item))
        if item.sizes:  # groceries have no model code
            title = f"{item.brand} {german if self.shop.locale == 'de_DE' else english}"
        return {
            "stocked": stocked,
            "item": item,
            "title": title,
            "path": self.shop.product_path.format(slug=slugify(title), number=item.number),
            "image": f"/pictures/{item.kind}/{item.colour}.png",
            "price": self.shop.money(stocked.price),
            "old_price": self.shop.money(stocked.old_price),
            "category": self.menu[item.kind],
            "json_ld": _json_ld(title, stocked),
            "sizes": [
                {"stocked": each, "price": self.shop.money(each.price)} for each in stocked.variants
            ],
            "variants_json": _variants_json(title, stocked),
        }

    def _render(self, page: str, **context: Any) -> str:
        context |= {"shop": self.shop, "menu": self.menu.values()}
        return render_to_string(f"demo/{self.shop.folder}/{page}.html", context)


def _json_ld(title: str, stocked: StockedItem) -> str:
    product = {
        "@context": "https://schema.org",
        "name": title,
        "brand": {"@type": "Brand", "name": stocked.item.brand},
    }
    if not stocked.variants:
        return json.dumps(product | _marked_offer(stocked) | {"mpn": stocked.item.code})
    sizes = [_marked_offer(each) | {"size": each.item.size} for each in stocked.variants]
    return json.dumps(product | {"@type": "ProductGroup", "hasVariant": sizes})


def _marked_offer(stocked: StockedItem) -> dict[str, Any]:
    state = "InStock" if stocked.in_stock else "OutOfStock"
    return {
        "@type": "Product",
        "gtin13": stocked.item.gtin,
        "offers": {
            "@type": "Offer",
            "price": str(stocked.price),
            "priceCurrency": "EUR",
            "availability": f"https://schema.org/{state}",
        },
    }


def _variants_json(title: str, stocked: StockedItem) -> str:
    """The sizes as a theme's script wants them, with prices in cents."""
    variants = [
        {
            "id": each.item.number,
            "options": [each.item.size],
            "price": int(each.price * 100),
            "compare_at_price": each.old_price and int(each.old_price * 100),
            "available": each.in_stock,
            "barcode": each.item.gtin,
            "url": f"?variant={each.item.number}",
        }
        for each in stocked.variants
    ]
    return json.dumps({"title": title, "options": ["Size"], "variants": variants})
