"""Which queued pages turn out not to need a request."""

from datetime import datetime

from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import rank_product
from comparator.catalogue.recording import Origin
from comparator.catalogue.scope import OUT_OF_SCOPE, GoodsScope
from comparator.shops.models import Shop, ShopPage
from comparator.visits import identity
from comparator.visits.due import OTHERS_AFTER, WINNING_AFTER
from comparator.visits.frontier import FRUITLESS
from comparator.visits.known import Known, known_page
from comparator.visits.models import QueueEntry, Visit
from comparator.visits.run import Run
from crawling.links import Lead, Role
from extraction.values import Availability, PageKind

ALIAS = "another address of a known product"
TRANSLATION = "in another of the shop's languages"
CONFIRMED = "confirmed without a request"


def reason_to_skip(run: Run, entry: QueueEntry, known: Known) -> str | None:
    """Why the page needs no request. For an alias, its product's own page is queued."""
    held, role = run.held, Role(entry.role)
    if role in (Role.START, Role.SITEMAP) or entry.attempts:
        return None
    if _is_out_of_scope(known, held.shop):
        return OUT_OF_SCOPE
    if role.may_be_alias and (target := _alias_target(run, known)):
        if known.listed:
            identity.hand_over_listing(known, known_page(target.pk))
        run.frontier.add([Lead(target.url, role, entry.depth)], entry.source_pattern)
        return ALIAS
    if identity.is_live_product(entry.page, run.visit.since):
        return ALIAS  # it was read as another page's canonical one
    if _is_confirmed(run.visit, role, known):
        return CONFIRMED
    if not role.is_guess or known.offers:
        return None
    if held.aliases.editions.is_foreign(entry.page.url):
        return TRANSLATION
    # The start page's own links are the shop's menu, where one shape may hide anything.
    is_in_menu = role == Role.LINK and entry.depth <= 1
    return None if is_in_menu or held.yields.admits(entry.pattern) else FRUITLESS


def _is_out_of_scope(known: Known, shop: Shop) -> bool:
    """By what the page said before or, if it was never read, by what a listing says of it."""
    if known.offers:
        scope = GoodsScope.of(shop)
        return not any(scope.takes(offer.name, offer.category_path) for offer in known.offers)
    if listed := known.listed:
        return GoodsScope.of(shop).rules_out(listed.name, PATH_SEPARATOR.join(listed.category))
    return False


def _alias_target(run: Run, known: Known) -> ShopPage | None:
    page = known.page
    is_product = known.offers or known.is_followed or page.kind == PageKind.PRODUCT
    if not is_product and (url := run.held.aliases.plain(page.url)) != page.url:
        return ShopPage.objects.at(run.held.shop, [url])[url]
    return identity.alias_targets(run.held, [known]).get(page)


def _is_confirmed(visit: Visit, role: Role, known: Known) -> bool:
    """Whether this visit's listings or feed have said all that the page is needed for."""
    is_refresh, offers = visit.kind == Visit.Kind.REFRESH, known.current_offers
    if is_refresh and role == Role.LISTING:
        shown = Offer.objects.current().filter(page__listed__listing=known.page)
        return not shown.exclude(price_checked_at__gte=visit.since).exists()
    if known.page.kind == PageKind.NOT_FOUND:  # listings and feeds may lag behind the page
        return False
    is_by_feed = all(map(_is_by_feed, offers)) and not _is_overdue(known, visit)
    may_skip = (is_refresh and role == Role.KNOWN) or is_by_feed
    return may_skip and bool(offers) and all(_is_checked(offer, visit.since) for offer in offers)


def _is_overdue(known: Known, visit: Visit) -> bool:
    """A feed may go on listing what its shop has sold out or removed."""
    if known.page.read_at is None:
        return True
    intervals = (visit.since - known.page.read_at) / visit.shop.visit_interval
    is_winning = intervals >= WINNING_AFTER and any(map(_beats, known.current_offers))
    return is_winning or intervals >= OTHERS_AFTER


def _is_checked(offer: Offer, since: datetime) -> bool:
    """Many listings show no stock, and an offer that beats a rival must not be sold out."""
    if not (offer.price_checked_at and offer.price_checked_at >= since):
        return False
    if offer.stock_checked_at and offer.stock_checked_at >= since:
        return True
    # The feed has not agreed that it is sold out, so only the page can tell when it is back.
    is_disputed = offer.availability == Availability.OUT_OF_STOCK and _is_by_feed(offer)
    return not (is_disputed or _beats(offer))


def _is_by_feed(offer: Offer) -> bool:
    return bool(offer.sources.get("price", {}).get("origin") == Origin.FEED)


def _beats(offer: Offer) -> bool:
    """Whether the offer is its shop's best for its product, and ranks above another shop's."""
    ahead = rank_product(offer.product).best_per_shop[:-1] if offer.product else []
    return any(priced.offer == offer for priced in ahead)
