"""Which address owns a product's offer, so that its aliases never make a second one."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from comparator.catalogue.recording import retire
from comparator.core.batches import batched
from comparator.visits.holding import HeldShop
from comparator.visits.models import Address
from comparator.visits.models.addresses import digest, key_of
from crawling.addresses import normalise
from crawling.patterns import route_of, slug_of
from extraction.page import Page
from extraction.values import PageKind, Reading

ALIAS_LIFETIME = timedelta(days=30)


def content_key(reading: Reading) -> str:
    """Equal for two pages of one product. Without a code, the name alone says too little."""
    is_sku_stated = "sku" in reading.sources and reading.sources["sku"].source != "address"
    code = reading.gtin or (is_sku_stated and reading.sku) or f"{reading.image} {reading.price}"
    return digest(f"{reading.name}\n{reading.condition}\n{code}".casefold())


def listing_key(title: str, records: list[Reading]) -> str:
    """Equal for listings that show the same, whatever their links carry along."""
    return digest(repr([title, *((one.name, one.price, one.category) for one in records)]))


def slug_key(url: str) -> str:
    return digest(slug) if (slug := slug_of(url)) else ""


def was_read(row: Address, since: datetime) -> bool:
    return row.read_at is not None and row.read_at >= since


def is_own_offer(row: Address) -> bool:
    """An admin added this address as a variant of its own, so it is nobody's alias."""
    return row.is_followed and row.offer_id is not None


def known_owner(held: HeldShop, row: Address) -> Address | None:
    """The product page of which this address is an alias, as far as is known without fetching."""
    if row.offer_id or row.is_followed:
        return None
    if row.alias_of and was_read(row, timezone.now() - ALIAS_LIFETIME):
        return row.alias_of if row.alias_of.kind == PageKind.PRODUCT else None
    if held.aliases.slug_names_product and (slug := slug_key(row.url)):
        products = held.shop.addresses.filter(slug_key=slug, kind=PageKind.PRODUCT, alias_of=None)
        return products.exclude(pk=row.pk).first()
    return None


def product_behind(held: HeldShop, row: Address, page: Page, reading: Reading) -> Address | None:
    """The product whose name and price a side page repeats, as a quick view or a review does.

    No listing shows such a page. It is in another part of the site, and links to the product.
    """
    if row.offer_id or row.is_followed or row.listed_name or not (reading.name and reading.price):
        return None
    linked = filter(None, {normalise(link.url) for link in page.links})
    products = held.shop.addresses.filter(kind=PageKind.PRODUCT, alias_of=None).filter(
        Q(offer__price=reading.price) | Q(offer=None, listed_price=reading.price)
    )
    for keys in batched((key_of(held.aliases.plain(url)) for url in linked), 500):
        for other in products.filter(key__in=keys).select_related("offer"):
            name = other.offer.name if other.offer else other.listed_name
            if name and name in reading.name and route_of(other.url) != route_of(page.url):
                return other
    return None


def find_twin(row: Address, key: str) -> Address | None:
    """Another address that showed the same when it was last read."""
    twins = Address.objects.filter(shop=row.shop_id, content_key=key, alias_of=None)
    return twins.exclude(pk=row.pk).first()


def are_kept_apart(row: Address, reading: Reading, twin: Address) -> bool:
    """Variants may share a name and a code. One that an admin added differs by its price."""
    if twin.offer is None or not (row.is_followed or twin.is_followed):
        return False
    return row.offer_id is not None or twin.offer.price != reading.price


def learn_same_product(held: HeldShop, one: str, other: str) -> str | None:
    """As `AliasRules.note_same_page`. A new rule also applies to the products read before it."""
    rules, proven = held.aliases, held.aliases.proven_rules
    proof = rules.note_same_page(one, other, is_product=True)
    if rules.proven_rules > proven:
        products = held.shop.addresses.filter(kind=PageKind.PRODUCT, alias_of=None)
        for pk, url in products.filter(url__contains="?", is_followed=False).values_list(
            "pk", "url"
        ):
            if (plain := rules.plain(url)) != url and not (
                row := Address.of(held.shop, plain)
            ).kind:
                row.change(alias_of_id=pk, read_at=timezone.now())
    return proof


def make_alias(alias: Address, owner: Address, name: str | None) -> None:
    """The owner shows the product called `name`. If that is the alias's offer, it moves over."""
    offer = alias.offer
    owner.stage(alias_of=None, is_followed=owner.is_followed or alias.is_followed)
    alias.stage(alias_of=owner, offer=None, is_followed=False, content_key="")
    alias.stage(kind=PageKind.PRODUCT, read_at=timezone.now())
    hand_over_listing(alias, owner)
    if offer and owner.offer_id is None and offer.name == name:
        owner.change(offer=offer)
    elif offer:
        retire(offer.shop, [offer.key])


def hand_over_listing(alias: Address, owner: Address) -> None:
    """What a listing said of an alias, it said of the product."""
    is_deeper = len(alias.listed_category) > len(owner.listed_category)
    if alias.listed_on_id and (owner.listed_on_id is None or is_deeper):
        fields = ("listed_on_id", "listed_category", "listed_name", "listed_price")
        owner.stage(**{name: getattr(alias, name) for name in fields})
    alias.change(listed_on_id=None)
    owner.change()
