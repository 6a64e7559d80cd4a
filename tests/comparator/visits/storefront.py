"""A small invented shop without markup, whose habits and goods a test can change."""

from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit
from zlib import crc32

from tests.support.server import Answer, Site

PER_PAGE = 4
MAKERS = ["Aldwick", "Brenta", "Corvo"]
SHELVES = {"kettles": "Kettle", "lamps": "Lamp"}
FINISHES = ["Copper", "Slate", "Ivory", "Walnut", "Cobalt", "Amber", "Olive"]


@dataclass
class Item:
    number: int
    name: str
    price: Decimal
    shelf: str
    in_stock: bool = True
    reviews: list = field(default_factory=list)

    @property
    def slug(self):
        return self.name.lower().replace(" ", "-")


def _item(number):
    shelf = list(SHELVES)[number % 2]
    name = f"{MAKERS[number % 3]} {FINISHES[number % 7]} {SHELVES[shelf]} K{700 + number}"
    return Item(number, name, Decimal(20 + 3 * number) + Decimal("0.95"), shelf)


class Storefront(Site):
    def __init__(self, size=12):
        super().__init__(fallback=self._route)
        self.items = [_item(number) for number in range(1, size + 1)]
        self.link = lambda item, shelf: f"/item/{item.slug}"
        self.has_canonicals = True
        self.has_etags = False
        self.is_redesigned = False
        self.extra_links = ""

    @property
    def prices(self):
        return {item.name: item.price for item in self.items}

    def asked_for(self, part):
        return [target for target in self.targets if part in target]

    def _route(self, asked):
        parts = urlsplit(asked.target)
        body = self.render(parts.path, dict(parse_qsl(parts.query)))
        if body is None:
            return Answer("Not found", 404)
        etag = f'"{crc32(body.encode())}"'
        if self.has_etags and asked.headers["If-None-Match"] == etag:
            return Answer(status=304)
        return Answer(body, headers={"ETag": etag} if self.has_etags else {})

    def render(self, path, query):
        last = path.rpartition("/")[2]
        if path == "/":
            return self.frame("Welcome", f"<h1>Welcome</h1><p>{'Good things for the home. ' * 9}")
        if last in SHELVES or last == "everything":
            return self._listing(last, int(query.get("page", 1)))
        item = next((i for i in self.items if last in (i.slug, str(i.number))), None)
        if item and path.startswith("/reviews/"):
            return self._reviews(item, int(query.get("page", 1)))
        return self.product(item) if item else None

    def frame(self, title, main, head=""):
        menu = "".join(f'<li><a href="/shelf/{s}">{s.title()}</a></li>' for s in SHELVES)
        return f"""<!doctype html><html lang="en-GB"><head><title>{title} - Hearth</title>{head}
<meta name="keywords" content="kettles, lamps"></head><body>
<header><a href="/">Hearth</a> <a href="/basket">Basket</a><nav><ul>
<li><a href="/shelf/everything">All products</a></li>{menu}</ul></nav></header>
<main>{main}</main><aside>{self.extra_links}</aside><footer><p>Hearth, since 1990</p></footer>"""

    def _listing(self, shelf, number):
        items = [item for item in self.items if shelf in (item.shelf, "everything")]
        cards = "".join(
            f"""<li class="card"><a href="{self.link(item, shelf)}"><img src="/p/{item.number}.jpg">
<h2>{item.name}</h2></a><span class="price">£{item.price}</span>
<a href="/shelf/{shelf}?add-to-cart={item.number}">Add to basket</a></li>"""
            for item in items[(number - 1) * PER_PAGE : number * PER_PAGE]
        )
        more = f'<a href="/shelf/{shelf}?page={number + 1}">Next</a>'
        title = "All products" if shelf == "everything" else shelf.title()
        return self.frame(
            title,
            f"""<nav class="breadcrumb"><a href="/">Home</a> / <span>{title}</span></nav>
<h1>{title}</h1><p>Sort by: name. Showing {len(items)} products.</p><ul class="grid">{cards}</ul>
{more if number * PER_PAGE < len(items) else ""}""",
        )

    def product(self, item):
        stock = "In stock" if item.in_stock else "Out of stock"
        price = f'<p class="price">£{item.price}</p>'
        if self.is_redesigned:  # the old price slot now holds an instalment
            price = f"""<p class="price">£{item.price / 3:.2f} a month</p>
<h2 class="now-price"><b>£{item.price}</b></h2>"""
        main = f"""<article class="product"><h1>{item.name}</h1><img src="/p/{item.number}.jpg">
{price}<p class="stock">{stock}</p><p class="code">SKU: H-{item.number:04}</p>
<form method="post" action="/basket"><button>Add to basket</button></form>
<p class="count">{len(item.reviews)} reviews</p><div id="opinions"></div>
<p class="about">The {item.name} is made to last, and comes in plain recycled packaging.</p>
</article><script>load("/reviews/{item.number}"); bind("/reviews/{item.number}/write")</script>"""
        canonical = f'<link rel="canonical" href="/item/{item.slug}">'
        return self.frame(item.name, main, canonical if self.has_canonicals else "")

    def _reviews(self, item, number):
        shown = "".join(
            f"""<div class="review"><span class="author">Kim</span>
<span class="rating">{stars} out of 5</span><p class="text">{text}</p></div>"""
            for stars, text in item.reviews[(number - 1) * 3 : number * 3]
        )
        more = f'<a href="/reviews/{item.number}?page={number + 1}">{number + 1}</a>'
        return f'<div class="reviews">{shown}</div>{more * (number * 3 < len(item.reviews))}'
