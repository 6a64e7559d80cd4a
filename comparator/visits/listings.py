"""What a listing tells: which products exist, their category, and whether their prices stand.

A listing never changes a price. It confirms the one we have, or has the product's page opened.
"""

from collections import defaultdict
from typing import NamedTuple

from comparator.catalogue.cleaning import PATH_SEPARATOR, clean_amount, clean_path, clean_text
from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings, set_category_path
from comparator.catalogue.variants import listed_offer
from comparator.shops.models import Shop, ShopPage, digest
from comparator.visits.holding import HeldShop
from comparator.visits.identity import alias_targets
from comparator.visits.known import Known, load_known
from comparator.visits.models import ListedProduct, QueueEntry, Visit
from comparator.visits.run import Run
from crawling.addresses import normalise
from crawling.categories import Path, listing_category, product_category, with_menu_parents
from crawling.links import Lead, Role
from extraction.shop_reader import PageResult
from extraction.values import PageKind, Reading

Shown = list[tuple[Known, Reading]]  # each product's page, with the listing's record of it


class Harvest(NamedTuple):
    has_new_links: bool = False  # to products, which may yet turn out to be aliases
    is_best_for_some: bool = False  # no other listing gives those products a deeper category


def store_listing(run: Run, entry: QueueEntry, result: PageResult) -> Harvest:
    """Queue the products' pages: in a refresh, only those whose price is not confirmed."""
    if not (shown := _shown(run.held, result.records)):
        return Harvest()
    unconfirmed = [(known, record) for known, record in shown if not _confirmed(record, known)]
    is_crawl = run.visit.kind == Visit.Kind.CRAWL
    opened = (known.page.url for known, _ in (shown if is_crawl else unconfirmed))
    leads = [Lead(url, Role.PRODUCT, entry.depth + 1) for url in opened]
    has_new_links = run.frontier.add(leads, entry.pattern) > 0
    if changed := [known.page.pk for known, _ in unconfirmed if known.offers]:
        # Whatever the server's validators say.
        ShopPage.objects.filter(pk__in=changed).update(etag="", last_modified="")
    if not is_crawl:
        _confirm(run.held.shop, shown)
    trail = with_menu_parents(result.page, result.records[0].category)
    # A page that a listing showed as a product may have been mistaken for its related items.
    is_shelf = entry.role != Role.PRODUCT and result.kind is PageKind.LISTING
    category = clean_path(listing_category(result.page.url, trail) if is_shelf else ())
    return Harvest(has_new_links, _remember(run.held.shop, entry.page, shown, category))


def confirm_unchanged(shop: Shop, listing: ShopPage) -> None:
    """The listing answered 304, so the prices that it confirmed before still stand."""
    products = load_known(ShopPage.objects.filter(listed__listing=listing))
    _confirm(shop, [(known, known.listed.reading) for known in products if known.listed])


def listing_key(result: PageResult) -> str:
    """Equal for listings that show the same, whatever their links carry along."""
    records = ((one.name, one.price, one.category) for one in result.records)
    return digest(repr([result.page.title, *records]))


def _shown(held: HeldShop, records: list[Reading]) -> Shown:
    """A record that links to an alias counts for the product's own page."""
    scope, by_url = held.client.scope, {}
    for record in records:
        if (url := normalise(record.url or "")) and scope.contains(url):
            by_url[held.aliases.plain(scope.adopt(url))] = record
    if not by_url:
        return []
    pages = ShopPage.objects.at(held.shop, by_url)
    known = load_known(ShopPage.objects.filter(pk__in=[page.pk for page in pages.values()]))
    if targets := alias_targets(held, known):
        known += load_known(ShopPage.objects.filter(pk__in=[t.pk for t in targets.values()]))
    by_page = {one.page: one for one in known}
    own = {targets.get(page, page): by_url[url] for url, page in pages.items()}
    return [(by_page[page], record) for page, record in own.items()]


def _confirmed(record: Reading, known: Known) -> Offer | None:
    """The page's offer that the record agrees with."""
    offer = listed_offer(record, known.offers)
    if offer is None or offer.is_held or offer.lacks_price or offer.is_missing:
        return None
    agrees = (
        record.price == offer.price
        and record.currency in (None, offer.currency)
        and record.old_price in (None, offer.old_price)
        and (not record.availability or offer.availability in ("", record.availability))
    )
    return offer if agrees else None


def _confirm(shop: Shop, shown: Shown) -> None:
    readings = {
        offer.key: Reading(
            price=record.price,
            currency=record.currency,
            # "In stock" on a listing may be true of any one variant.
            availability=record.availability if len(known.current_offers) == 1 else None,
            sources=record.sources,
        )
        for known, record in shown
        if (offer := _confirmed(record, known))
    }
    record_readings(shop, readings, Origin.LISTING)


def _remember(shop: Shop, listing: ShopPage, shown: Shown, category: Path) -> bool:
    """Store the records and their category. Returns whether some product has no better listing."""
    moved: dict[tuple[Path, bool], list[str]] = defaultdict(list)
    rows, is_best = [], False
    for known, record in shown:
        before = known.listed or ListedProduct()
        row = ListedProduct(
            page=known.page,
            listing_id=before.listing_id,
            category=before.category,
            name=clean_text(record.name, 500),
            price=clean_amount(record.price),
            currency=(record.currency or "")[:3],
        )
        rows.append(row)
        if before.listing_id in (None, listing.pk) or len(category) > len(before.category):
            row.listing, row.category = listing, list(category)
            is_best |= known.page.kind == PageKind.PRODUCT
        for offer in known.offers if row.category != before.category else ():
            was_listed = offer.category_path == PATH_SEPARATOR.join(before.category)
            was_listed &= "category_path" not in offer.sources  # its own page may say the same
            moved[product_category((), category, offer.brand), was_listed].append(offer.key)
    listing.shown.exclude(page__in=[row.pk for row in rows]).update(listing=None)
    fields = ["listing", "category", "name", "price", "currency"]
    ListedProduct.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["page"], update_fields=fields
    )
    for (path, overwrite), keys in moved.items():
        set_category_path(shop, keys, path, overwrite)
    return is_best
