"""Which of a shop's offers each row of a feed is."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urljoin

from django.db.models import F, Q

from comparator.catalogue.cleaning import TEXT_LIMITS, clean_amount, clean_key, clean_text
from comparator.shops.models import Shop
from crawling.addresses import Scope, address_key, normalise
from extraction.feeds import Item
from extraction.values import Condition
from extraction.words import fold


class Article(NamedTuple):
    """What a row and a stored offer can be compared by."""

    name: str
    gtin: str
    sku: str
    variant_id: str
    url: str
    colour: str
    condition: str


class Stored(NamedTuple):
    pk: int
    article: Article
    shown: tuple[object, ...]  # price, currency, stock and shipping
    page_key: str
    is_current: bool
    has_page_url: bool
    fingerprint: int | None  # of its feed row, if nothing has changed the offer since


@dataclass(slots=True)
class Row:
    """The little of an item that stays in memory. `index` finds the rest in the spool."""

    index: int
    id: str
    own_key: str
    page: str | None  # the key of the page that it links to
    link: int | None  # the same for any two rows that lead to one page
    article: Article
    shown: tuple[object, ...]
    fingerprint: int
    is_readable: bool
    key: str = ""
    shares_link: bool = False

    def is_shown_by(self, offer: Stored) -> bool:
        """Whether the offer has the price, stock and shipping that this row states."""
        pairs = zip(self.shown, offer.shown, strict=True)
        return all(own in (None, "", stored) for own, stored in pairs)


def stored_offers(shop: Shop) -> dict[str, Stored]:
    if shop.pk is None:
        return {}
    # Only reading an offer's row again ends a hold, so those offers never count as unchanged.
    is_settled = Q(is_held=False, is_missing=False) & (Q(lacks_price=False) | Q(price=None))
    as_read = shop.offers.current().filter(is_settled, feed_row__seen_at=F("last_seen_at"))
    fingerprints = dict(as_read.values_list("pk", "feed_row__fingerprint"))
    rows = shop.offers.values_list(
        "pk", "key", "page_key", "retired_at", "paid_url", *Article._fields,
        "price", "currency", "availability", "shipping", "free_shipping_from",
    )  # fmt: skip
    stored = {}
    for pk, key, page_key, retired_at, paid_url, *rest in rows.iterator():
        article = Article(*rest[: len(Article._fields)])
        has_page_url = article.url not in ("", paid_url)
        shown, is_current = tuple(rest[len(article) :]), retired_at is None
        stored[key] = Stored(
            pk, article, shown, page_key, is_current, has_page_url, fingerprints.get(pk)
        )
    return stored


def complete_reading(item: Item, shop: Shop) -> None:
    """Give the item the shop's currency if it has none, and absolute URLs."""
    reading = item.reading
    reading.currency = reading.currency or shop.currency
    if reading.url and reading.url.startswith(("/", "?")):
        is_resolvable = shop.url and not reading.url.startswith("//")
        reading.url = urljoin(shop.url, reading.url) if is_resolvable else None


def row_of(item: Item, index: int, scope: Scope | None, is_readable: bool) -> Row:
    reading = item.reading
    link = reading.url or reading.paid_url
    parts = (link, reading.sku, reading.name, reading.colour, reading.specs.get("Size"))
    own_key = item.id or "|".join(filter(None, parts))
    url = normalise(link or "")
    page: str | None
    if url and scope and scope.same_site(url):
        page = same_page = address_key(url)
    else:
        page, same_page = None if item.id else url, url or ""
    article = Article(
        clean_text(reading.name, TEXT_LIMITS["name"]),
        reading.gtin or "",
        reading.sku or "",
        reading.variant_id or "",
        reading.url or "",
        reading.colour or "",
        reading.condition or "",
    )
    shown = (
        clean_amount(reading.price),
        reading.currency,
        reading.availability,
        clean_amount(reading.shipping),
        clean_amount(reading.free_shipping_from),
    )
    digest = hashlib.blake2b(repr((own_key, reading)).encode(), digest_size=8).digest()
    fingerprint = int.from_bytes(digest, signed=True)
    link_hash = hash(same_page) if same_page else None
    return Row(index, item.id, own_key, page, link_hash, article, shown, fingerprint, is_readable)


def assign_keys(rows: list[Row], stored: dict[str, Stored]) -> None:
    """A row takes its page's key, so that the two are one offer; else its id; else its codes'.

    Variants that share a link do not take the page's, whose price may be any one's of them.
    """
    links = Counter(row.link for row in rows)
    as_read = {offer.fingerprint: key for key, offer in stored.items()}
    for row in rows:
        row.shares_link = row.link is not None and links[row.link] > 1
        row.key = as_read.get(row.fingerprint, "")
    taken = {row.key for row in rows}
    for row in rows:
        if not row.key:
            row.key = _exact_key(row, stored, taken)
            taken.add(clean_key(row.key))
    for code in (_variant_id, _sku, _gtin, _name):
        new = [row for row in rows if clean_key(row.key) not in stored]
        free = ((key, offer) for key, offer in stored.items() if key not in taken) if new else ()
        for row, key in _pairs(new, free, code):
            row.key = key
            taken.add(key)


def _exact_key(row: Row, stored: dict[str, Stored], taken: set[str]) -> str:
    page = row.page and clean_key(row.page)
    if not page or page in taken or clean_key(row.own_key) in stored:
        return row.own_key
    on_page = stored.get(page)
    is_its_page = not row.shares_link or (on_page and on_page.article[:3] == row.article[:3])
    return page if is_its_page else row.own_key


def _pairs(
    rows: list[Row], offers: Iterable[tuple[str, Stored]], code: Callable[[Article, str], object]
) -> Iterable[tuple[Row, str]]:
    """The rows and offers that have a code in common which no other row or offer has."""
    by_code: dict[object, list[tuple[str, Stored]]] = defaultdict(list)
    for key, offer in offers:
        by_code[code(offer.article, "")].append((key, offer))
    coded = [(code(row.article, row.id), row) for row in rows] if by_code else []
    counts = Counter(value for value, _ in coded)
    for value, row in coded:
        found = by_code.get(value, []) if value and counts[value] == 1 else []
        found = [each for each in found if each[1].is_current] or found
        if len(found) == 1 and _may_be_one(row, *found[0], by_sku=code in (_variant_id, _sku)):
            yield row, found[0][0]


def _may_be_one(row: Row, key: str, offer: Stored, by_sku: bool) -> bool:
    def differ(name: str) -> bool:
        one, other = getattr(row.article, name), getattr(offer.article, name)
        return bool(one and other) and one.casefold() != other.casefold()

    if differ("gtin") or differ("variant_id") or differ("colour"):
        return False
    is_crawled = key.startswith("/")
    # Two ids of one source are two offers. The keys of rows without an id hold a bar or a name.
    has_other_id = row.id and not is_crawled and "|" not in key and key != offer.article.name
    if has_other_id or (row.article.condition or Condition.NEW) != offer.article.condition:
        return by_sku and not has_other_id and not row.article.condition
    return by_sku or not (differ("sku") or (differ("url") and offer.has_page_url))


def _variant_id(article: Article, _: str) -> str:
    return article.variant_id


def _sku(article: Article, row_id: str) -> str:
    """A list's id column is often what the shop's pages print as the SKU."""
    return (article.sku or row_id).casefold()


def _gtin(article: Article, _: str) -> str:
    return article.gtin


def _name(article: Article, _: str) -> str:
    return " ".join(fold(article.name).replace(" - ", " ").replace(", ", " ").split())
