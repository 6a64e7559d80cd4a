"""Where a link to an offer leads, and whether it earns."""

from typing import NamedTuple

from comparator.catalogue.cleaning import clean_address
from comparator.catalogue.models import Offer
from comparator.shops.link_patterns import apply_link_pattern
from comparator.shops.models import Shop


class Destination(NamedTuple):
    url: str
    is_paid: bool


def destination(offer: Offer) -> Destination | None:
    """The feed's paid link, or else the shop's link pattern, or else the page."""
    if paid_url := clean_address(offer.paid_url):
        return Destination(paid_url, is_paid=True)
    if not (url := clean_address(offer.url)):
        return None
    if pattern := offer.shop.link_pattern:
        return Destination(apply_link_pattern(pattern, url), is_paid=True)
    return Destination(url, is_paid=False)


def any_link_earns() -> bool:
    has_pattern = Shop.objects.exclude(link_pattern="").exists()
    return has_pattern or Offer.objects.current().filter(paid_url__gt="").exists()
