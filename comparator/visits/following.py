"""Reading one product's address for an admin, and following just that page."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import retire
from comparator.catalogue.scope import OUT_OF_SCOPE, GoodsScope
from comparator.catalogue.settling import settle
from comparator.shops.models import Shop, ShopPage
from comparator.shops.naming import adopt_identity
from comparator.shops.registering import register_shop, shop_address
from comparator.visits.holding import ShopBusy, hold_shop
from comparator.visits.known import update_page
from comparator.visits.lookup import Lookup, PageProblem, Seen
from comparator.visits.models import PageRequest
from crawling.addresses import Scope, normalise, origin_of
from crawling.browser import BrowserMissing
from crawling.failures import FetchError
from extraction.page import PageRefused
from extraction.values import Reading

__all__ = ["PageProblem", "follow_page", "preview_page", "unfollow_page"]

_WAIT_SECONDS = 120
_REQUESTS_KEPT_FOR = timedelta(days=1)


def preview_page(pasted: str, allow_private: bool = False) -> Reading:
    """What the page says now, with its sources. It stores no offer and leaves no new shop."""
    with _read(pasted, allow_private) as (_, seen):
        seen.reading.url = seen.page.url
        return seen.reading


def follow_page(pasted: str, allow_private: bool = False) -> Offer:
    """Store the page's offer, and read the page again at each of its shop's visits."""
    with _read(pasted, allow_private) as (lookup, seen):
        offer = lookup.store(seen, follow=True)
    if offer is None:
        raise PageProblem(f"No product with a price was found on {seen.page.url}.")
    adopt_identity(offer.shop, seen.page)
    if not GoodsScope.of(offer.shop).takes(offer.name, offer.category_path):
        raise PageProblem(f"“{offer}” is {OUT_OF_SCOPE}, so shoppers will not see it.")
    settle()
    offer.refresh_from_db()
    return offer


def unfollow_page(address: ShopPage) -> None:
    """In a shop that is crawled, the page's offers stay for as long as the shop has them."""
    update_page(address, is_followed=False)
    if address.shop.followed_pages_only:
        retire(address.shop, list(address.offers.values_list("key", flat=True)))


def answer_request(request: PageRequest) -> None:
    """Read or follow the page that an admin asked for. The worker calls this."""
    try:
        if request.follow:
            offer = follow_page(request.url, request.allow_private)
            request.finish(f"Following {offer}.", shop=offer.shop)
        else:
            request.finish("", reading=asdict(preview_page(request.url, request.allow_private)))
    except PageProblem as problem:
        request.finish(str(problem), failed=True)
    PageRequest.objects.filter(created_at__lt=timezone.now() - _REQUESTS_KEPT_FOR).delete()


@contextmanager
def _read(pasted: str, allow_private: bool) -> Iterator[tuple[Lookup, Seen]]:
    try:
        url = normalise(shop_address(pasted)) or pasted
        shop, is_new = _shop_of(url, allow_private)
    except ValidationError as error:
        raise PageProblem(" ".join(error.messages)) from error
    try:
        with hold_shop(shop, wait=_WAIT_SECONDS) as held:
            lookup = Lookup(held)
            yield lookup, lookup.read(held.fetch(url))
    except (FetchError, ShopBusy, BrowserMissing, PageRefused) as error:
        raise PageProblem(str(error)) from error
    finally:
        if is_new and shop.offers.exists():
            Shop.objects.filter(pk=shop.pk).update(is_active=True)
        elif is_new:
            shop.delete()


def _shop_of(url: str, allow_private: bool) -> tuple[Shop, bool]:
    """The registered shop that the address lies in, or a new one that no scheduler visits yet."""
    host = origin_of(url).partition("://")[2].removeprefix("www.")
    shops = [s for s in Shop.objects.filter(url__contains=host) if Scope.of(s.url).contains(url)]
    if shops:
        return max(shops, key=lambda shop: len(Scope.of(shop.url).folder)), False
    return register_shop(
        origin_of(url), followed_pages_only=True, allow_private=allow_private, is_active=False
    )
