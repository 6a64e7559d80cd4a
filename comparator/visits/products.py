"""Storing a product's page: its aliases, its offers and its reviews."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, Recorded, record_readings
from comparator.catalogue.variants import page_offers, record_pages
from comparator.shops.models import ShopPage
from comparator.visits import identity
from comparator.visits.holding import HeldShop
from comparator.visits.identity import Product
from comparator.visits.known import Known, known_page, update_page
from comparator.visits.models import Alias
from comparator.visits.reviews import store_reviews
from crawling.categories import product_category
from extraction.shop_reader import PageResult
from extraction.values import Availability, PageKind, Reading


@dataclass(frozen=True, slots=True)
class Stored:
    """What became of a product's page."""

    page: ShopPage  # the one that has its offers, which is another if this was an alias
    offers: list[Offer] = field(default_factory=list)  # those recorded just now
    review_urls: list[str] = field(default_factory=list)
    proof_url: str | None = None  # reading it would prove a rule about aliases
    is_new: bool = False  # to this visit


def store_product(held: HeldShop, since: datetime, product: Product, **validators: str) -> Stored:
    """Store the page, and its offers unless they wait for its template to be learned."""
    known, result = product.known, product.result
    for alias in product.aliases:
        identity.learn_same_product(held, alias.page.url, known.page.url)
        identity.make_alias(alias, known, result.reading.name if result else None)
        known = known_page(known.page.pk)
    page = known.page
    if result is None:
        return Stored(page)
    if page.read_at:
        Alias.objects.filter(page=page).delete()
    slug_key = identity.slug_key(page.url)
    update_page(
        page, kind=PageKind.PRODUCT, read_at=timezone.now(), slug_key=slug_key, **validators
    )
    is_new = not identity.is_live_product(page, since)
    if result.should_wait:
        return Stored(page, is_new=is_new)
    stored = store_offers(held, since, known, result)
    return replace(stored, is_new=is_new and bool(stored.offers))


def store_offers(
    held: HeldShop, since: datetime, known: Known, result: PageResult, now: datetime | None = None
) -> Stored:
    """Record the page's offers. Of two pages with one content, the visit's first has them."""
    page, reading = known.page, result.reading
    is_offer = any(o.price or o.availability is Availability.OUT_OF_STOCK for o in result.offers)
    if not reading.name or not (is_offer or known.offers):
        return Stored(page)
    content_key, proof_url = identity.content_key(reading), None
    if twin := _twin(known, reading, content_key):
        proof_url = identity.learn_same_product(held, page.url, twin.page.url)
        if identity.is_live_product(twin.page, since):
            identity.make_alias(known, twin, reading.name)
            return Stored(twin.page, proof_url=proof_url)
        identity.make_alias(twin, known, reading.name)
        known = known_page(page.pk)
    offers = _record(held, since, known, result, now)
    if (content_key, 0) != (page.content_key, page.misses):
        update_page(page, content_key=content_key, misses=0)
    current = [offer for offer in offers if offer.retired_at is None]
    store_reviews(held.shop, current, result.reviews)
    return Stored(page, offers, result.review_urls if current else [], proof_url)


def repeats_product(known: Known, reading: Reading, since: datetime) -> bool:
    """Whether a page without offers shows what this visit has already stored from another."""
    twin = None if known.offers else identity.find_twin(known.page, identity.content_key(reading))
    return twin is not None and identity.is_live_product(twin, since)


def _twin(known: Known, reading: Reading, content_key: str) -> Known | None:
    """Variants may share a name and a code. One that an admin added differs by its price."""
    if (page := identity.find_twin(known.page, content_key)) is None:
        return None
    twin = known_page(page.pk)
    is_other = known.offers or all(offer.price != reading.price for offer in twin.offers)
    is_kept_apart = twin.offers and (known.is_followed or twin.is_followed) and is_other
    return None if is_kept_apart else twin


def _record(
    held: HeldShop, since: datetime, known: Known, result: PageResult, now: datetime | None
) -> list[Offer]:
    reading, url = result.reading, held.client.scope.adopt(known.page.url)
    if held.is_folder:  # only the saved page itself can say where it came from
        url = result.page.canonical or result.page.meta.get("og:url", "")
        url = "" if held.client.scope.same_site(url) else url
    listed_category = tuple(known.listed.category) if known.listed else ()
    category = product_category(reading.category, listed_category, reading.brand)
    pages = {known.page_key: replace(reading, url=url, category=category)}
    recorded = record_pages(held.shop, pages, Origin.PAGE, now, feed_since=since)
    _consult_listing(held, known, result, recorded, now)
    offers = page_offers(recorded, known.page_key)
    if unlinked := [offer for offer in offers if offer.page_id != known.page.pk]:
        # Offers that began at this URL may have been with another page since.
        if former_pages := {offer.page_id for offer in unlinked if offer.page_id}:
            Offer.objects.filter(page__in=former_pages).update(page=None)
        Offer.objects.filter(pk__in=[offer.pk for offer in unlinked]).update(page=known.page)
    return offers


def _consult_listing(
    held: HeldShop, known: Known, result: PageResult, recorded: Recorded, now: datetime | None
) -> None:
    """A listing that shows a held price is a second witness, for the page's lowest variant."""
    listed = known.listed.reading if known.listed else Reading()
    lowest = min(filter(None, (offer.price for offer in result.offers)), default=None)
    if not (recorded.held and lowest and lowest == listed.price):
        return
    options = [offer.options for offer in result.offers if offer.price == lowest]
    keys = [key for key in recorded.held if recorded.offers[key].options in options]
    witness = Reading(price=listed.price, currency=listed.currency)
    shown = keys if result.reading.variants else recorded.held
    record_readings(held.shop, dict.fromkeys(shown[:1], witness), Origin.LISTING, now)
