"""Telling the admin which products a crawl left out, and why."""

from collections import Counter

from comparator.shops.models import ShopPage
from comparator.visits.frontier import TOO_DEEP
from comparator.visits.holding import HeldShop
from comparator.visits.models import QueueEntry, Visit
from extraction.values import PageKind

MORE_BY_SCRIPT = "more products behind a script"

_MOST_REASONS = 4


def describe_omissions(held: HeldShop, visit: Visit) -> list[str]:
    """A sentence for each way in which a crawl that ran to its end missed products."""
    shop, remarks = held.shop, []
    if reasons := _unread_products(held, visit):
        counted = ", ".join(
            f"{why} ({count:,})" for why, count in reasons.most_common(_MOST_REASONS)
        )
        remarks.append(f"Listed products that gave no offer ({reasons.total():,}): {counted}.")
    deepest = visit.queue.filter(state=QueueEntry.State.DONE, depth=shop.depth)
    had_goods = deepest.filter(page__kind__in=(PageKind.PRODUCT, PageKind.LISTING))
    if shop.depth and (links := visit.skipped.get(TOO_DEEP)) and had_goods.exists():
        remarks.append(
            f"Links past the depth limit of {shop.depth}, perhaps to more products: {links:,}."
        )
    if listings := visit.skipped.get(MORE_BY_SCRIPT):
        remarks.append(
            f"Listings that load more products by a script that we cannot follow: {listings:,}."
            " Unless a sitemap or a feed names those products, they are missing."
        )
    return remarks


def _unread_products(held: HeldShop, visit: Visit) -> Counter[str]:
    """Why each product that this visit's listings showed has no offer."""
    shown = held.shop.pages.filter(listed__listing__entry__visit=visit, offers=None, alias=None)
    priced = shown.exclude(listed__price=None).exclude(kind=PageKind.LISTING)
    return Counter(_reason(held, visit, page) for page in priced.select_related("entry"))


def _reason(held: HeldShop, visit: Visit, page: ShopPage) -> str:
    entry = getattr(page, "entry", None)
    if entry is None or entry.visit_id != visit.pk:
        return str(held.client.refusal(page.url) or TOO_DEEP)
    if entry.state == QueueEntry.State.DONE:
        is_gone = page.kind == PageKind.NOT_FOUND
        return "page not found" if is_gone else "no price was recognised on the page"
    return (
        str(entry.note) if entry.state == QueueEntry.State.SKIPPED else "the page could not be read"
    )
