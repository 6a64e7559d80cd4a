"""What a visit sets out to read, and which queued addresses turn out not to need a request."""

from django.utils import timezone

from comparator.visits import identity
from comparator.visits.due import due_pages, offer_pages, priced_by_feed, urgent_pages
from comparator.visits.frontier import FRUITLESS, Frontier
from comparator.visits.holding import HeldShop
from comparator.visits.models import Address, SamplePage, Visit
from crawling.addresses import normalise
from crawling.editions import Editions
from crawling.links import Lead, Role
from extraction.values import PageKind

ALIAS = "another address of a known product"
TRANSLATION = "in another of the shop's languages"
CONFIRMED = "confirmed without a request"


def plan_visit(held: HeldShop, visit: Visit, frontier: Frontier) -> None:
    shop, now = held.shop, timezone.now()
    # Pages left waiting by a visit that was cut short are too old to record now.
    waiting = SamplePage.objects.filter(template__shop=shop, is_waiting=True)
    shop.addresses.filter(pk__in=waiting.values("address")).update(etag="", last_modified="")
    waiting.update(is_waiting=False)
    if visit.kind == Visit.Kind.CHECK:
        frontier.add_known(urgent_pages(shop, now), Role.PRODUCT)
        return
    if shop.url and not shop.followed_pages_only:
        frontier.add([Lead(held.start_url, Role.START, 0)])
    frontier.add_known(shop.addresses.filter(is_followed=True), Role.PRODUCT)
    if visit.kind == Visit.Kind.REFRESH:
        frontier.add_known(due_pages(shop, now), Role.PRODUCT)
        listings = shop.addresses.filter(pk__in=offer_pages(shop).values("listed_on"))
        frontier.add_known(listings, Role.LISTING)
    else:
        held.yields.start_visit()
        held.aliases.editions = Editions()
    if visit.kind == Visit.Kind.REFRESH or shop.depth > 0:
        frontier.add_known(offer_pages(shop), Role.KNOWN)


def sitemap_leads(held: HeldShop) -> list[Lead]:
    named = held.client.robots().sitemaps or [f"{held.client.scope.origin}/sitemap.xml"]
    return [Lead(url, Role.SITEMAP, 1) for url in filter(None, map(normalise, named))]


def reason_to_skip(held: HeldShop, visit: Visit, frontier: Frontier, row: Address) -> str | None:
    """Why the address needs no request. For an alias, its product's own address is queued."""
    role, since = Role(row.role), visit.started_at or visit.created_at
    if role in (Role.START, Role.SITEMAP) or row.attempts:
        return None
    if role.may_be_alias and (owner := _owner(held, row)):
        identity.hand_over_listing(row, owner)
        frontier.add([Lead(owner.url, role, row.depth)], row.source_pattern)
        return ALIAS
    if row.kind == PageKind.PRODUCT and identity.was_read(row, since):
        return ALIAS  # it was read as another address's canonical page
    if row.offer_id and priced_by_feed(held.shop, since).filter(pk=row.offer_id).exists():
        return CONFIRMED
    if visit.kind == Visit.Kind.REFRESH and _is_confirmed(row, visit):
        return CONFIRMED
    if role.is_guess and not row.offer_id and held.aliases.editions.is_foreign(row.url):
        return TRANSLATION
    # The start page's own links are the shop's menu, where one shape may hide anything.
    is_in_menu = role == Role.LINK and row.depth <= 1
    if role.is_guess and not (row.offer_id or is_in_menu) and not held.yields.admits(row.pattern):
        return FRUITLESS
    return None


def _owner(held: HeldShop, row: Address) -> Address | None:
    is_known = row.offer_id or row.is_followed or row.kind == PageKind.PRODUCT
    if not is_known and (url := held.aliases.plain(row.url)) != row.url:
        return Address.of(held.shop, url)
    return identity.known_owner(held, row)


def _is_confirmed(row: Address, visit: Visit) -> bool:
    """Whether a listing or a feed has already confirmed every price that this page would give."""
    pages = offer_pages(visit.shop).exclude(offer__price_checked_at__gte=visit.started_at)
    if row.role == Role.KNOWN:
        return not pages.filter(pk=row.pk).exists()
    return row.role == Role.LISTING and not pages.filter(listed_on=row).exists()
