"""The first 10,000 offers, stored by the product's own functions. Only matching is bypassed."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from itertools import accumulate
from random import Random

from django.utils import timezone

from comparator.analysis.tallies import refresh_statistics
from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.models import (
    Category,
    Offer,
    PendingOffer,
    PriceObservation,
    Product,
    ShopCategory,
)
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.products.index import catch_up_index
from comparator.catalogue.recording import Origin, record_readings
from comparator.catalogue.summaries import choose_site_currency
from comparator.shops.models import Shop, ShopPage, digest, key_of
from comparator.visits.models import ListedProduct, QueueEntry
from extraction.values import Availability, Evidence, Reading

PRODUCTS, OFFERS, SHOPS = 2500, 10_000, 200
OBSERVATIONS_EACH = 10
SERIES = 90000  # ends every model code and address; each copy of the sample has the next number
_SELLERS = (1, 1, 1, 2, 2, 3, 4, 5, 7, 14)  # of every ten products
_BRANCHES = (10, 6, 8)  # at each level of the tree
_SOURCED = ("name", "brand", "price", "availability", "image", "category")


@dataclass(frozen=True)
class Vocabulary:
    """Invented words, the commonest first, drawn by Zipf's law."""

    words: list[str]
    weights: list[float]

    @classmethod
    def invent(cls, size: int) -> "Vocabulary":
        dice = Random(size)
        syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
        words = ["".join(dice.choices(syllables, k=3)) for _ in range(size)]
        return cls(words, list(accumulate(1 / (rank + 3) for rank in range(size))))

    def draw(self, dice: Random, count: int = 1) -> str:
        return " ".join(dice.choices(self.words, cum_weights=self.weights, k=count))


WORDS, BRANDS, KINDS = map(Vocabulary.invent, (5000, 500, 600))


def store_sample() -> None:
    dice = Random(0)
    leaves = _grow_tree()
    shops = Shop.objects.bulk_create(map(_shop, range(SHOPS)))
    readings: dict[Shop, dict[str, Reading]] = defaultdict(dict)
    product_ids = {}
    products = Product.objects.bulk_create(Product() for _ in range(PRODUCTS))
    for number, product in enumerate(products):
        article = _article(dice, number, list(leaves))
        for shop in _sellers(dice, shops, _SELLERS[number % len(_SELLERS)]):
            reading = _as_sold_by(dice, shop, article)
            key = str(reading.url)
            readings[shop][key], product_ids[key] = reading, product.pk
    for shop, own in readings.items():
        record_readings(shop, own, Origin.PAGE)
    offers = list(Offer.objects.order_by("pk"))
    _place(offers, product_ids, leaves)
    _add_pages(offers)
    _add_history(dice, offers)
    choose_site_currency()
    catch_up_index()
    describe_products(product_ids.values())
    refresh_statistics()


def _grow_tree() -> dict[tuple[str, ...], Category]:
    names = iter(KINDS.words)
    level: dict[tuple[str, ...], Category] = {}
    for branches in _BRANCHES:
        parents, level = level, {}
        for path in list(parents) or [()]:
            parent = parents.get(path)
            for _ in range(branches):
                category = Category.objects.create(name=next(names).title(), parent=parent)
                level[*path, category.name] = category
    return level


def _shop(number: int) -> Shop:
    return Shop(
        name=f"Shop {number}",
        url=f"https://shop{number}.example/",
        currency="GBP" if number % 10 == 9 else "EUR",
        shipping_flat=None if number % 20 == 7 else Decimal(number % 6),
        is_active=False,
    )


def _sellers(dice: Random, shops: list[Shop], count: int) -> list[Shop]:
    """A few shops are large and most are small."""
    chosen: dict[Shop, None] = {}
    while len(chosen) < count:
        chosen[shops[int(dice.random() ** 2 * len(shops))]] = None
    return list(chosen)


def _article(dice: Random, number: int, paths: list[tuple[str, ...]]) -> Reading:
    brand, path = BRANDS.draw(dice).title(), paths[int(dice.random() ** 2 * len(paths))]
    code = f"{dice.choice('KXWM')}{dice.choice('ABH')}-{number + 1}{SERIES}"
    return Reading(
        name=f"{brand} {code} {WORDS.draw(dice, 4)} {path[-1]}",
        brand=brand,
        mpn=code,
        category=path,
        price=Decimal(round(10 ** dice.uniform(0.7, 3))),
        description=WORDS.draw(dice, 40),
        specs={name: f"{dice.randint(1, 8)}0 cm" for name in ("Width", "Height", "Depth")},
    )


def _as_sold_by(dice: Random, shop: Shop, article: Reading) -> Reading:
    name = f"{article.name} {WORDS.draw(dice)}"
    url = f"{shop.url}products/{name.lower().replace(' ', '-')}"
    is_rated = dice.random() < 0.4
    return replace(
        article,
        name=name,
        url=url,
        image=f"{url}.jpg",
        price=(article.price or 0) * Decimal(dice.randint(90, 125)) / 100,
        currency=shop.currency,
        availability=Availability.IN_STOCK if dice.random() < 0.95 else Availability.OUT_OF_STOCK,
        rating=round(dice.uniform(3, 5), 1) if is_rated else None,
        review_count=dice.randint(1, 200) if is_rated else None,
        sources=dict.fromkeys(_SOURCED, Evidence("json-ld", WORDS.draw(dice, 3), 0.95)),
    )


def _place(
    offers: list[Offer], product_ids: dict[str, int], leaves: dict[tuple[str, ...], Category]
) -> None:
    filings = {
        (shop_id, path): ShopCategory(
            shop_id=shop_id, path=path, category=leaves[tuple(path.split(PATH_SEPARATOR))]
        )
        for shop_id, path in sorted({(offer.shop_id, offer.category_path) for offer in offers})
    }
    ShopCategory.objects.bulk_create(filings.values())
    for offer in offers:
        offer.product_id = product_ids[offer.key]
        offer.shop_category = filings[offer.shop_id, offer.category_path]
    placed = ["product", "shop_category"]
    Offer.objects.bulk_create(
        offers, 500, update_conflicts=True, unique_fields=["id"], update_fields=placed
    )
    PendingOffer.objects.all().delete()


def _add_pages(offers: list[Offer]) -> None:
    pages = ShopPage.objects.bulk_create(map(_page, offers), 500)
    for offer, page in zip(offers, pages, strict=True):
        offer.page = page
    Offer.objects.bulk_create(
        offers, 500, update_conflicts=True, unique_fields=["id"], update_fields=["page"]
    )
    QueueEntry.objects.bulk_create(QueueEntry(page=page, pattern="/products/*") for page in pages)
    ListedProduct.objects.bulk_create(
        ListedProduct(
            page_id=offer.page_id,
            category=offer.category_path.split(PATH_SEPARATOR),
            name=offer.name,
            price=offer.price,
        )
        for offer in offers
    )


def _page(offer: Offer) -> ShopPage:
    return ShopPage(
        shop_id=offer.shop_id,
        key=f"{key_of(offer.url)[:27]}{SERIES}",
        url=offer.url,
        kind="product",
        read_at=offer.last_seen_at,
        etag=digest(offer.description),
        content_key=digest(offer.name),
        slug_key=digest(offer.key),
    )


def _add_history(dice: Random, offers: list[Offer]) -> None:
    """A change every nine days, the last of them up to two months ago."""
    now, rows = timezone.now(), []
    for offer in offers:
        last_change = now - timedelta(days=dice.randrange(60), hours=1)
        for age in reversed(range(OBSERVATIONS_EACH)):
            change = Decimal(dice.randint(95, 120) if age else 100) / 100
            rows.append(
                PriceObservation(
                    offer_id=offer.pk,
                    observed_at=last_change - timedelta(days=9 * age),
                    price=round((offer.price or 0) * change, 2),
                    currency=offer.currency,
                    is_sold_out=not age and offer.availability == Availability.OUT_OF_STOCK,
                )
            )
    PriceObservation.objects.all().delete()
    PriceObservation.objects.bulk_create(rows, 5000)
