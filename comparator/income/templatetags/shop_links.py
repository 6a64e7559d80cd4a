from collections.abc import Iterable

from django import template
from django.urls import reverse
from django.utils.html import format_html

from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import PricedOffer
from comparator.income.links import any_link_earns, destination

register = template.Library()
register.simple_tag(any_link_earns)


@register.filter
def link_attributes(offer: Offer) -> str:
    """The `href` and `rel` of a link to the offer; empty if it has no address."""
    if not (target := destination(offer)):
        return ""
    rel = "sponsored nofollow noopener" if target.is_paid else "nofollow noopener"
    return format_html('href="{}" rel="{}"', reverse("zone:out", args=[offer.pk]), rel)


@register.filter
def has_paid_link(offers: Iterable[PricedOffer]) -> bool:
    return any(target.is_paid for priced in offers if (target := destination(priced.offer)))
