"""Made-up shops whose true values are known: one fixed template, and random ones."""

import random
from dataclasses import replace
from decimal import Decimal

from stdnum import ean

from extraction.page import parse_page
from extraction.values import Availability, Reading
from extraction.wrappers.learning import Sample

THINGS = ["Kettle", "Toaster", "Blender", "Lamp", "Heater", "Radio", "Mixer"]
BRANDS = ["Orvik", "Pellam", "Quarn"]


def goods(number, **changes):
    digits = f"{400000000000 + 7919 * number}"
    reading = Reading(
        name=f"{THINGS[number % 7]} {chr(65 + number % 26)}{number}",
        price=Decimal(2095 + 713 * number) / 100,
        currency="EUR",
        availability=Availability.IN_STOCK,
        brand=BRANDS[number % 3],
        sku=f"S-{5000 + number}",
        gtin=digits + ean.calc_check_digit(digits),
        image=f"https://shop.test/pictures/{number}.jpg",
        description=f"Number {number} of our range is sturdy, quiet and easy to clean.",
        category=("Household", f"{THINGS[number % 7]}s"),
        specs={"Power": f"{300 + number} W", "Cable": f"{number % 4 + 1} m"},
        rating=3 + number % 20 / 10,
        review_count=number + 11,
    )
    return replace(reading, **changes)


def on_sale(number):
    return goods(number, old_price=goods(number).price + 30)


def sold_out(number, **changes):
    return goods(number, availability=Availability.OUT_OF_STOCK, **changes)


def price_line(item):
    if item.price is None:
        return ""
    if item.old_price:
        return f'<p class="cost"><del>€{item.old_price:.2f}</del> <ins>€{item.price:.2f}</ins></p>'
    return f'<p class="cost"><span>€{item.price:.2f}</span></p>'


def render(item, price=price_line, banner="", extra=""):
    facts = {"Brand": item.brand, "Item no.": item.sku, "EAN": item.gtin, "MPN": item.mpn}
    fact_list = "".join(f"<li>{key}: <b>{value}</b></li>" for key, value in facts.items() if value)
    rows = "".join(f"<tr><td>{key}</td><td>{value}</td></tr>" for key, value in item.specs.items())
    crumbs = "".join(f"<li><a>{crumb}</a></li>" for crumb in ("Home", *item.category, item.name))
    stock = "In stock" if item.availability is Availability.IN_STOCK else "Sold out"
    return f"""<html lang="en"><head><meta charset="utf-8"><title>{item.name} | Corner Shop</title>
    </head><body>{banner}<header class="top"><a class="basket">Basket €0.00</a>
    <nav class="menu">{"".join(f"<a>{brand}</a>" for brand in BRANDS)}</nav></header>
    <ol class="breadcrumb">{crumbs}</ol>
    <main class="page"><img class="photo" src="{item.image}"><div class="offer">
    <h1 class="title">{item.name}</h1>{price(item)}{extra}<p class="stock">{stock}</p>
    <button class="buy">Add to cart</button></div>
    <div class="stars"><span>{item.rating} out of 5</span><a>{item.review_count} reviews</a></div>
    <ul class="facts">{fact_list}</ul><div class="about"><p>{item.description}</p></div>
    <table class="sheet">{rows}</table>
    <section class="related"><h2>You may also like</h2><div class="offer"><h3>Spare filter</h3>
    <p class="cost"><span>€7.77</span></p></div></section></main></body></html>"""


def page_of(item, **layout):
    return parse_page(render(item, **layout), f"https://shop.test/goods/{item.sku}")


def samples_of(items, **layout):
    return [Sample(page_of(item, **layout), item) for item in items]


class RandomTemplate:
    """Nested boxes with optional and repeated parts, with or without classes, around an offer."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.class_share = self.dice.choice([0, 0.5, 1])
        self.money = self.dice.choice(["€{}.{}", "{},{}&nbsp;€", "<i>€</i>{}<sup>{}</sup>"])
        self.stock_label = self.dice.choice(["", "Availability: "])
        offer = [self.box(["{name}"], self.dice.choice(["h1", "h2"])), self.box(["{old}{price}"])]
        offer += [self.box(["{stock}"], "p"), self.box(["{facts}"], "dl")]
        self.dice.shuffle(offer)
        part = self.box(offer)
        for _ in range(self.dice.randint(1, 4)):
            siblings = [part, *(self.filler(3) for _ in range(self.dice.randint(0, 3)))]
            self.dice.shuffle(siblings)
            part = self.box(siblings)
        self.root = part

    def box(self, parts, tag=None):
        tag = tag or self.dice.choice(["div", "div", "section", "aside"])
        name = "".join(self.dice.choices("abcdefgh", k=4))
        opening = f'<{tag} class="{name}">' if self.dice.random() < self.class_share else f"<{tag}>"
        return ("once", [opening, *parts, f"</{tag}>"])

    def filler(self, depth):
        if not depth or self.dice.random() < 0.3:
            text = self.dice.choice(["Help", "About us", "{word}", "{amount}"])
            return self.box([text], self.dice.choice(["p", "span", "a"]))
        box = self.box([self.filler(depth - 1) for _ in range(self.dice.randint(1, 3))])
        return (self.dice.choice(["once", "optional", "repeated"]), [box])

    def page(self, item):
        dice = random.Random(item.name)
        facts = {"Brand": item.brand, "EAN": item.gtin, "Item no.": item.sku}
        stock = "In stock" if item.availability is Availability.IN_STOCK else "Out of stock"
        values = {
            "name": item.name,
            "price": f"<strong>{self.printed(item.price)}</strong>",
            "old": f"<s>{self.printed(item.old_price)}</s> " if item.old_price else "",
            "stock": self.stock_label + stock,
            "facts": "".join(
                f"<dt>{k}</dt><dd>{value}</dd>" for k, value in facts.items() if value
            ),
        }
        return parse_page(f"<body>{self.expand(self.root, values, dice)}</body>")

    def printed(self, amount):
        return self.money.format(*f"{amount:.2f}".split("."))

    def expand(self, part, values, dice):
        if isinstance(part, str):
            amount = self.printed(Decimal(dice.randint(100, 999)) / 100)
            return part.format(word=f"note {dice.randint(1, 9)}x", amount=amount, **values)
        kind, parts = part
        times = {"once": 1, "optional": dice.randint(0, 1), "repeated": dice.randint(1, 3)}[kind]
        return "".join(self.expand(child, values, dice) for _ in range(times) for child in parts)
