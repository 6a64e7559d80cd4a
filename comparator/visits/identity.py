"""Which page owns a product's offers, so that its aliases never make more of them."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.db.models import Q
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import retire
from comparator.core.batches import batched
from comparator.shops.models import ShopPage, digest, key_of
from comparator.visits.holding import HeldShop
from comparator.visits.known import Known, known_at, load_known, update_page
from comparator.visits.models import Alias, ListedProduct
from comparator.visits.templates import expected_of
from comparator.visits.turns import one_at_a_time
from crawling.addresses import address_key, normalise
from crawling.failures import FetchError
from crawling.patterns import route_of, slug_of
from extraction.page import Page
from extraction.shop_reader import PageResult, ShopReader
from extraction.values import PageKind, Reading

ALIAS_LIFETIME = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Product:
    """A product's own page, what it shows, and the aliases that led to it."""

    known: Known
    result: PageResult | None  # None if its own page is read apart from this one
    aliases: tuple[Known, ...] = ()


def find_product(
    held: HeldShop, reader: ShopReader, since: datetime, known: Known, result: PageResult
) -> Product:
    """Follow redirects and the canonical link. This may fetch, so keep it out of atomic()."""
    product = Product(known, result)
    if address_key(result.page.url) != address_key(known.page.url):
        product = Product(known_at(held.shop, result.page.url), result, (known,))
    is_own_offer = known.is_followed and known.offers  # an admin added it as a variant
    if not is_own_offer and (url := _canonical_url(held, result.page)):
        canonical = known_at(held.shop, url)
        if found := _follow_canonical(held, reader, since, canonical, result, known.is_followed):
            passed = (*product.aliases, product.known)
            return replace(found, aliases=tuple(a for a in passed if a.page != canonical.page))
    if owner := _product_behind(held, known, result):
        return Product(owner, None, (known,))
    return product


def content_key(reading: Reading) -> str:
    """Equal for two pages of one product. Without a code, the name alone says too little."""
    if reading.variants:  # whichever of them the page shows first
        return digest(repr(sorted(f"{v.name} {v.variant_id or v.sku}" for v in reading.variants)))
    is_sku_stated = "sku" in reading.sources and reading.sources["sku"].source != "address"
    code = reading.gtin or (is_sku_stated and reading.sku) or f"{reading.image} {reading.price}"
    return digest(f"{reading.name}\n{reading.condition}\n{code}".casefold())


def slug_key(url: str) -> str:
    return digest(slug) if (slug := slug_of(url)) else ""


def is_live_product(page: ShopPage, since: datetime) -> bool:
    """Whether the visit that began at `since` found a product there."""
    return page.kind == PageKind.PRODUCT and page.was_read(since)


def find_twin(page: ShopPage, key: str) -> ShopPage | None:
    """Another page that showed the same when it was last read."""
    twins = ShopPage.objects.filter(shop=page.shop_id, content_key=key)[:2]
    return next((twin for twin in twins if twin != page), None)


def alias_targets(held: HeldShop, pages: list[Known]) -> dict[ShopPage, ShopPage]:
    """The product page behind each of these that is known, without fetching, to be an alias."""
    unsure = [known.page for known in pages if not (known.offers or known.is_followed)]
    since = timezone.now() - ALIAS_LIFETIME
    recent = {page.pk: page for page in unsure if page.was_read(since)}
    aliases = Alias.objects.filter(page__in=recent).select_related("target") if recent else ()
    targets = {recent[alias.pk]: alias.target for alias in aliases}
    if held.aliases.slug_names_product:
        slugs = {page: slug_key(page.url) for page in unsure if page not in targets}
        for other in held.shop.pages.filter(slug_key__in=filter(None, slugs.values())):
            same = (page for page, slug in slugs.items() if slug == other.slug_key)
            targets |= {page: other for page in same if not page.slug_key}
    return {page: target for page, target in targets.items() if target.kind == PageKind.PRODUCT}


def learn_same_product(held: HeldShop, one: str, other: str) -> str | None:
    """As `AliasRules.note_same_page`. A new rule also applies to the products read before it."""
    rules, proven = held.aliases, held.aliases.proven_rules
    proof = rules.note_same_page(one, other, is_product=True)
    if rules.proven_rules > proven:
        products = held.shop.pages.filter(kind=PageKind.PRODUCT, alias=None, is_followed=False)
        for product in products.filter(url__contains="?"):
            url = rules.plain(product.url)
            if not (plain := ShopPage.objects.at(held.shop, [url])[url]).kind:
                Alias(page=plain, target=product).save()
                update_page(plain, read_at=timezone.now())
    return proof


def make_alias(alias: Known, owner: Known, name: str | None) -> None:
    """The owner shows the product called `name`. If the alias has its offers, they move over."""
    Alias(page=alias.page, target=owner.page).save()
    cleared = dict.fromkeys(("content_key", "slug_key", "etag", "last_modified"), "")
    update_page(
        alias.page, kind=PageKind.PRODUCT, read_at=timezone.now(), is_followed=False, **cleared
    )
    if alias.is_followed:
        update_page(owner.page, is_followed=True)
    hand_over_listing(alias, owner)
    if not alias.offers:
        return
    is_same = any(offer.name == name or _is_variant_of(offer, name) for offer in alias.offers)
    moves = is_same and not owner.offers
    Offer.objects.filter(page=alias.page).update(page=owner.page if moves else None)
    if not moves:
        retire(alias.page.shop, alias.current_keys)


def hand_over_listing(alias: Known, owner: Known) -> None:
    """What a listing said of an alias, it said of the product."""
    said, own = alias.listed, owner.listed
    if said is None or said.listing_id is None:
        return
    if own is None or own.listing_id is None or len(said.category) > len(own.category):
        fields = ("listing_id", "category", "name", "price", "currency")
        ListedProduct(page=owner.page, **{name: getattr(said, name) for name in fields}).save()
    ListedProduct.objects.filter(page=alias.page).update(listing=None)


def _is_variant_of(offer: Offer, name: str | None) -> bool:
    return bool(offer.options and name and offer.name.startswith(name))


def _canonical_url(held: HeldShop, page: Page) -> str | None:
    url = normalise(page.canonical or "")
    if url is None or held.aliases.ignores_canonicals:
        return None
    url = held.client.scope.adopt(url)
    is_elsewhere = address_key(url) != address_key(page.url)
    return url if is_elsewhere and not held.client.refusal(url) else None


def _follow_canonical(
    held: HeldShop,
    reader: ShopReader,
    since: datetime,
    canonical: Known,
    result: PageResult,
    is_followed: bool,
) -> Product | None:
    """A canonical link may name another variant, or no product, until the shop's are proven."""
    rules, page = held.aliases, canonical.page
    if page.was_read(since):
        return Product(canonical, None) if page.kind == PageKind.PRODUCT else None
    has_other_path = urlsplit(page.url).path != urlsplit(result.page.url).path
    if rules.trusts_canonicals and has_other_path and not is_followed:
        return Product(canonical, result)
    other = _read(held, reader, canonical, may_wait=result.should_wait)
    if other is None or other.kind is not PageKind.PRODUCT:
        rules.canonicals_broken += 1
        update_page(page, kind=other.kind if other else "", read_at=timezone.now())
        return None
    if _names_and_prices(other) == _names_and_prices(result):
        rules.canonicals_equal += 1
        return Product(canonical, other)
    rules.canonicals_different += 1
    return None if is_followed else Product(canonical, other)


def _names_and_prices(result: PageResult) -> set[object]:
    return {(offer.name, offer.price) for offer in result.offers}


def _read(held: HeldShop, reader: ShopReader, known: Known, may_wait: bool) -> PageResult | None:
    try:
        reply = held.fetch(known.page.url)
    except FetchError as error:
        if error.may_pass:
            raise
        return None
    if not reply.ok:
        return None
    with one_at_a_time():
        return reader.read(reply.page(), expected_of(known, may_wait=may_wait))


def _product_behind(held: HeldShop, known: Known, result: PageResult) -> Known | None:
    """The product whose name and price a side page repeats, as a quick view or a review does.

    No listing shows such a page. It is in another part of the site, and links to the product.
    """
    shown, price = result.reading.name, result.reading.price
    if known.offers or known.is_followed or known.listed or not (shown and price):
        return None
    linked = filter(None, {normalise(link.url) for link in result.links})
    products = held.shop.pages.filter(kind=PageKind.PRODUCT, alias=None).filter(
        Q(offers__price=price) | Q(offers=None, listed__price=price)
    )
    for keys in batched((key_of(held.aliases.plain(url)) for url in linked), 500):
        for other in load_known(products.filter(key__in=keys)):
            names = [offer.name for offer in other.offers] or [str(other.listed)]
            is_elsewhere = route_of(other.page.url) != route_of(result.page.url)
            if is_elsewhere and any(name and name in shown for name in names):
                return other
    return None
