"""Teaching as an admin does it: choose, preview, save, and see the offers follow."""

import pytest
from django.utils import timezone
from lxml import etree

from comparator.shops.models import Shop
from comparator.visits.batches import run_batch
from comparator.visits.models import Lesson
from comparator.visits.scheduling import request_due_visits
from comparator.visits.templates import Templates
from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl, prices, refresh, register

SHOPS = "/admin/shops/shop"


class WithDetails(Storefront):
    """Its pages also show a trade price and a code that no reader takes for a field."""

    def product(self, item):
        details = f"""<p class="trade">Ex Tax: £{item.price / 5:.2f}</p>
<p class="bay">Bay: <span>Q{item.number}X</span></p><form"""
        return super().product(item).replace("<form", details)


class Unrecognised(Storefront):
    """Its products have no listing, no currency sign and no button."""

    def render(self, path, query):
        if path == "/":
            links = (f'<p><a href="/x/{item.slug}">{item.name}</a></p>' for item in self.items)
            return f"<title>Hearth</title>{''.join(links)}"
        return super().render(path, query)

    def product(self, item):
        return f"""<html lang="en-GB"><title>{item.name}</title><h1>{item.name}</h1>
<div><p>From our workshop.</p><p class="figure">{item.price}</p></div>"""


@pytest.fixture
def site(db):
    with WithDetails(size=6) as storefront:
        storefront.has_etags = True
        yield storefront


@pytest.fixture
def shop(site):
    crawl(shop := register(site))
    return shop


def click(client, shop, xpath, field, kind="product"):
    sample = shop.templates.get(kind=kind).samples.first()
    root = sample.page().root
    node = list(root.iter(etree.Element)).index(root.xpath(xpath)[0])
    return client.post(f"{SHOPS}/samples/{sample.pk}/", {"node": node, "field": field})


def save(client, preview):
    fields = preview.context["asked"] | {"previewed": preview.context["draft"].fingerprint}
    return client.post(preview.request["PATH_INFO"], fields, follow=True)


def let_the_worker_run(shop):
    for _ in range(2):
        request_due_visits(timezone.now())
        run_batch(Shop.objects.get(pk=shop.pk))


def test_a_taught_price_is_previewed_and_then_wins_over_the_listing(admin_client, site, shop):
    taught = {name: round(price / 5, 2) for name, price in site.prices.items()}
    preview = click(admin_client, shop, "//p[@class='trade']", "price")
    assert all(str(price) in preview.text for price in taught.values())
    assert not Lesson.objects.exists()

    assert "Your lesson" in save(admin_client, preview).text
    save(admin_client, preview)  # sent twice
    let_the_worker_run(shop)
    assert prices(shop) == taught
    refresh(shop)
    assert prices(shop) == taught
    assert not shop.offers.filter(is_held=True)


def test_a_title_is_refused_as_the_price(admin_client, shop):
    assert "Pick the price itself" in click(admin_client, shop, "//h1", "price").text


def test_a_named_slot_fills_its_field_until_the_lesson_is_forgotten(admin_client, shop):
    page = f"{SHOPS}/templates/{shop.templates.get(kind='product').pk}/"
    slot = next(s for s in admin_client.get(page).context["slots"] if s.values[0].endswith("X"))
    save(admin_client, admin_client.post(f"{page}slots/", {"slot": slot.id, "field": "brand"}))
    let_the_worker_run(shop)
    assert set(shop.offers.values_list("brand", flat=True)) == {f"Q{n}X" for n in range(1, 7)}

    forget = f"{SHOPS}/lessons/{Lesson.objects.get().pk}/forget/"
    admin_client.post(forget)
    assert "already been forgotten" in admin_client.post(forget, follow=True).text
    let_the_worker_run(shop)
    assert not shop.offers.filter(brand__endswith="X")


def test_a_shop_with_three_products_can_be_taught(admin_client, site):
    del site.items[3:]
    crawl(shop := register(site))
    save(admin_client, click(admin_client, shop, "//p[@class='bay']/span", "mpn"))
    let_the_worker_run(shop)
    assert sorted(shop.offers.values_list("mpn", flat=True)) == ["Q1X", "Q2X", "Q3X"]


def test_pages_that_were_not_recognised_become_offers(admin_client, db):
    with Unrecognised(size=14) as site:
        crawl(shop := register(site, currency="GBP"))
        assert prices(shop) == {}
        save(admin_client, click(admin_client, shop, "//p[@class='figure']", "price", "other"))
        let_the_worker_run(shop)
    assert prices(shop) == site.prices


def test_a_list_is_taught_by_one_of_its_records(admin_client, site, shop):
    preview = click(admin_client, shop, "//li[@class='card']", "record", "listing")
    assert site.items[0].name in preview.text
    save(admin_client, preview)
    assert Lesson.objects.get().field == Lesson.RECORD


def test_a_running_visit_does_not_undo_a_lesson(admin_client, shop):
    template = shop.templates.get(kind="product")
    running = Templates(shop, timezone.now())
    running.reader.read(template.samples.first().page())
    save(admin_client, click(admin_client, shop, "//p[@class='bay']/span", "mpn"))
    running.save()
    assert Templates(shop, timezone.now()).reader.template(template.key).learners["mpn"] == "lesson"


def test_a_currency_setting_reaches_pages_that_have_not_changed(site):
    site.render = lambda *asked: (
        (page := WithDetails.render(site, *asked))
        and (page.replace("£", "").replace(' lang="en-GB"', ""))
    )
    crawl(shop := register(site))
    assert set(shop.offers.values_list("currency", flat=True)) == {""}
    for currency in ("EUR", "GBP"):
        shop.currency = currency
        shop.save()
        refresh(shop)
        assert set(shop.offers.values_list("currency", "is_held")) == {(currency, False)}
