"""A shop takes its name and its logo from its own pages."""

from django.db import transaction

from comparator.shops.models import MAX_URL_LENGTH, Shop
from comparator.shops.registering import default_name
from extraction.page import Page
from extraction.shop_identity import read_shop_identity


def adopt_identity(shop: Shop, page: Page) -> None:
    """A name or a logo that the shop has already stays. Namesakes are told apart by host."""
    host = default_name(shop.url)
    if shop.name != host and shop.logo_url:
        return
    found = read_shop_identity(page)
    with transaction.atomic():
        stored = Shop.objects.select_for_update(no_key=True).get(pk=shop.pk)
        before = stored.name, stored.logo_url
        if stored.name == host and found.name and found.name.isprintable():
            is_taken = Shop.objects.filter(name__iexact=found.name).exclude(pk=shop.pk).exists()
            stored.name = f"{found.name} ({host})"[:200] if is_taken else found.name
        logo_url = found.logo_url or ""
        if not stored.logo_url and len(logo_url) <= MAX_URL_LENGTH and logo_url.isprintable():
            stored.logo_url = logo_url
        if before != (stored.name, stored.logo_url):
            stored.save(update_fields=["name", "logo_url"])
    shop.name, shop.logo_url = stored.name, stored.logo_url
