"""What a visit sets out to read."""

from django.utils import timezone

from comparator.visits.due import due_pages, offer_pages, urgent_pages
from comparator.visits.frontier import Frontier
from comparator.visits.holding import HeldShop
from comparator.visits.models import SamplePage, Visit
from crawling.editions import Editions
from crawling.links import Lead, Role


def plan_visit(held: HeldShop, visit: Visit, frontier: Frontier) -> None:
    shop, now = held.shop, timezone.now()
    if shop.url and not shop.followed_pages_only and visit.kind != Visit.Kind.CHECK:
        frontier.add([Lead(held.start_url, Role.START, 0)])
    _queue_requested(held, frontier)
    if visit.kind == Visit.Kind.CHECK:
        frontier.add_known(urgent_pages(shop, now), Role.PRODUCT)
        return
    frontier.add_known(shop.pages.filter(is_followed=True), Role.PRODUCT)
    if visit.kind == Visit.Kind.REFRESH:
        frontier.add_known(due_pages(shop, now), Role.PRODUCT)
        listings = shop.pages.filter(pk__in=offer_pages(shop).values("listed__listing"))
        frontier.add_known(listings, Role.LISTING)
    else:
        held.yields.start_visit()
        held.aliases.editions = Editions()
    if visit.kind == Visit.Kind.REFRESH or shop.depth > 0:
        frontier.add_known(offer_pages(shop), Role.KNOWN)


def _queue_requested(held: HeldShop, frontier: Frontier) -> None:
    """Queue the pages that must be read in full even if they have not changed."""
    shop = held.shop
    # Pages left waiting by a visit that was cut short are too old to record now.
    waiting = SamplePage.objects.filter(template__shop=shop, is_waiting=True)
    shop.pages.filter(pk__in=waiting.values("address")).read_again()
    waiting.update(is_waiting=False)
    if held.state.currency != shop.currency:
        offer_pages(shop).read_again()
        held.save(currency=shop.currency)
    requested = shop.pages.filter(is_requested=True)
    frontier.add_known(requested, Role.PRODUCT)
    requested.update(is_requested=False, etag="", last_modified="", read_at=None)
