from decimal import Decimal

from django.urls import reverse

from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import rank_product
from comparator.core.models import SiteSettings
from comparator.shops.models import ShopPage
from extraction.values import Evidence
from tests.comparator.catalogue.helpers import press, see
from tests.factories import make_shop

RULE = {"shipping": Decimal("4.99"), "free_shipping_from": Decimal(500)}


def with_page(offer):
    page = ShopPage.objects.create(shop=offer.shop, key=str(offer.pk), url=offer.shop.url)
    Offer.objects.filter(pk=offer.pk).update(page=page)
    return page


def test_the_rule_that_offers_state_is_proposed_and_then_covers_the_silent_ones(admin_client):
    shop = make_shop()
    see(shop, "Ostra lamp", **RULE)
    silent = see(shop, "Tarn tent", "30")
    overview, other_tab = (
        admin_client.get(reverse("admin:console_shop", args=[shop.pk])) for _ in range(2)
    )
    assert "€4.99, free on orders from €500.00" in overview.text

    after = press(admin_client, overview, "Use it for the whole shop")

    assert rank_product(silent.product).winner.total == Decimal("34.99")
    assert "Use it for the whole shop" not in after.text
    assert "Nothing was done" in press(admin_client, other_tab, "Use it for the whole shop").text


def test_another_country_drops_the_rates_that_were_chosen_for_the_last(admin_client):
    shop = make_shop()
    marked = see(shop, "Ostra lamp", **RULE, sources={"shipping": Evidence("json-ld", "4.99")})
    see(shop, "Tarn tent", **RULE, sources={"shipping": Evidence("text", "Delivery €4.99")})
    with_page(marked)
    form = admin_client.get("/admin/core/sitesettings/").url

    admin_client.post(form, {"country": "IE"})

    assert SiteSettings.load().country == "IE"
    assert [offer.shipping for offer in Offer.objects.order_by("pk")] == [None, Decimal("4.99")]
    assert ShopPage.objects.get().is_requested


def test_the_admin_asks_for_an_offers_page_to_be_read_again(admin_client):
    offer = see(make_shop())
    with_page(offer)
    page = admin_client.get(reverse("admin:catalogue_offer_change", args=[offer.pk]))

    press(admin_client, page, "Read the page again")

    assert ShopPage.objects.get().is_requested
