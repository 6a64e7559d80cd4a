"""What each sample shop sells, at what price, and what its customers wrote."""

import random
import tomllib
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from importlib.resources import files

from stdnum import ean

SHARE_STOCKED = 0.85
PRAISE = (
    "The {0} is excellent.",
    "I really like the {0}, and the {1} is good too.",
    "Great {0} for the money.",
    "After {weeks} weeks I still love the {0}.",
)
COMPLAINTS = (
    "The {2} is disappointing.",
    "Sadly the {2} is poor, and it got worse after {weeks} weeks.",
    "I am not happy with the {2}.",
)
OPENINGS = ("Bought it for my flat.", "This replaced an older one.", "It came in {days} days.", "")


@dataclass(frozen=True)
class Item:
    number: int
    kind: str
    brand: str
    code: str
    names: tuple[str, str]  # English, German
    colour: str
    usual_price: int
    specs: list[tuple[str, str, str]]  # English label, German label, value
    aspects: list[str]
    sizes: list[tuple[str, float]]  # each with its price as a multiple of the usual one
    size: str = ""

    def in_size(self, position: int) -> "Item":
        size, multiple = self.sizes[position]
        return replace(
            self,
            number=self.number * 100 + position,
            code=f"{self.code} {size}",
            usual_price=round(self.usual_price * multiple),
            size=size,
        )

    @property
    def gtin(self) -> str:
        digits = f"2009990{self.number:05}"  # GS1 keeps prefix 200 for in-house use
        return digits + ean.calc_check_digit(digits)


@dataclass(frozen=True)
class CustomerReview:
    text: str
    stars: int
    day: date


@dataclass(frozen=True)
class StockedItem:
    item: Item
    price: Decimal
    old_price: Decimal | None
    in_stock: bool
    reviews: list[CustomerReview]
    variants: tuple["StockedItem", ...] = ()  # the smallest first, which the page shows

    @property
    def rating(self) -> float:
        return round(sum(review.stars for review in self.reviews) / len(self.reviews), 1)


@cache
def all_items() -> list[Item]:
    kinds = tomllib.loads(files("comparator.demo").joinpath("goods.toml").read_text("utf-8"))
    items: list[Item] = []
    for kind, about in kinds.items():
        for brand, code, english, german, colour, price, *values in about["goods"]:
            specs = [(en, de, v) for (en, de), v in zip(about["specs"], values, strict=True)]
            described = (kind, brand, code, (english, german), colour, price, specs)
            items.append(Item(len(items) + 1, *described, about["aspects"], about.get("sizes", [])))
    return items


def stock_of(shop: str, season: int) -> list[StockedItem]:
    """The same goods in every season, but with other ones on sale."""
    stock = []
    for item in all_items():
        dice = random.Random(f"{shop} {item.code}")
        if item.sizes:
            sized = (item.in_size(position) for position in range(len(item.sizes)))
            variants = tuple(_stocked(each, shop, season, dice) for each in sized)
            stock.append(replace(variants[0], item=item, variants=variants))
        elif dice.random() < SHARE_STOCKED:
            stock.append(_stocked(item, shop, season, dice))
    return stock


def _stocked(item: Item, shop: str, season: int, dice: random.Random) -> StockedItem:
    regular = _shelf_price(item.usual_price * dice.uniform(0.9, 1.15))
    is_on_sale = random.Random(f"{shop} {item.code} {season}").random() < 0.2
    price = _shelf_price(float(regular) * 0.85) if is_on_sale else regular
    in_stock = dice.random() > 0.1
    reviews = [_review(item, dice) for _ in range(dice.choice([0, 2, 3, 4]))]
    return StockedItem(item, price, regular if is_on_sale else None, in_stock, reviews)


def _shelf_price(euros: float) -> Decimal:
    return round(euros) - Decimal("0.01")


def _review(item: Item, dice: random.Random) -> CustomerReview:
    stars = dice.choice([2, 3, 4, 4, 5, 5, 5])
    sentences = [dice.choice(OPENINGS)]
    sentences += [dice.choice(PRAISE)] if stars >= 3 else []
    sentences += [dice.choice(COMPLAINTS)] if stars <= 3 else []
    text = " ".join(sentences).format(
        *item.aspects, weeks=dice.randint(2, 30), days=dice.randint(2, 6)
    )
    day = date(2026, 1, 1) + timedelta(days=dice.randint(0, 300))
    return CustomerReview(text.strip(), stars, day)
