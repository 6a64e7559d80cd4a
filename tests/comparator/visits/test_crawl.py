import json
import shutil
from decimal import Decimal
from itertools import count

import pytest

from comparator.visits.models import Visit
from extraction.page import parse_page
from extraction.reading import read_page
from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl, prices, register
from tests.support.server import Answer, redirect


def test_every_product_is_read_once_through_a_learned_wrapper(site):
    shop = register(site, depth=2)  # pagination must not count as depth
    visit = crawl(shop)

    assert (visit.status, visit.offers_found) == (Visit.Status.DONE, 12)
    assert prices(shop) == site.prices
    assert len(site.targets) == len(set(site.targets)) == visit.requests
    assert site.asked_for("cart") == site.asked_for("basket") == site.asked_for("/reviews") == []
    assert {offer.sources["price"]["source"] for offer in shop.offers.all()} == {"trinity"}
    assert {offer.category_path for offer in shop.offers.all()} == {"Kettles", "Lamps"}
    assert shop.templates.get(kind="product").pages == 12
    assert shop.state.home_keywords == ["kettles", "lamps"]


def test_a_shop_too_small_to_learn_is_read_page_by_page(site):
    del site.items[3:]
    shop = register(site)
    crawl(shop)
    assert prices(shop) == site.prices
    assert shop.templates.get(kind="product").learner == ""


def test_depth_zero_is_the_start_page_alone_and_a_success(site):
    assert crawl(register(site, depth=0)).status == Visit.Status.DONE
    assert site.targets == ["/robots.txt", "/"]


def test_the_page_limit_ends_the_visit_and_says_so(site):
    visit = crawl(register(site, max_pages=5))
    assert (visit.status, visit.pages_read, visit.offers_found) == (Visit.Status.DONE, 5, 3)
    assert "limit of 5 pages" in visit.cause


def test_robots_txt_is_obeyed(site):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /item/corvo"
    shop = register(site)
    assert crawl(shop).skipped["forbidden by robots.txt"] == 4
    assert site.asked_for("corvo") == []
    assert len(prices(shop)) == 8


def test_a_sitemap_gives_products_that_nothing_links_to(site):
    site.link = lambda item, shelf: f"/item/{site.items[0].slug}"
    urls = "".join(f"<url><loc>{site.origin}/item/{i.slug}</loc></url>" for i in site.items)
    index = f"<sitemapindex><sitemap><loc>{site.origin}/all.xml</loc></sitemap></sitemapindex>"
    site.pages |= {"/sitemap.xml": index, "/all.xml": f"<urlset>{urls}</urlset>"}
    shop = register(site)
    crawl(shop)
    assert prices(shop) == site.prices


@pytest.mark.parametrize("has_canonicals", [True, False])
@pytest.mark.parametrize(
    "alias", ["/item/{slug}?from={shelf}", "/{shelf}/goods/{slug}", "/item/{slug}?token={fresh}"]
)
def test_aliases_give_one_offer_and_are_soon_left_alone(db, alias, has_canonicals):
    tokens = count(1000)
    with Storefront(size=20) as site:
        site.has_canonicals = has_canonicals
        site.link = lambda item, shelf: alias.format(
            slug=item.slug, shelf=shelf, fresh=next(tokens)
        )
        shop = register(site)
        crawl(shop)
    assert prices(shop) == site.prices
    assert len(site.asked_for("-k7")) <= (23 if has_canonicals else 30)


def test_a_variant_does_not_lend_its_price_to_the_canonical_page(site):
    item = site.items[0]
    variant = site.product(item).replace(str(item.price), "19.00")
    site.pages[f"/item/{item.slug}?size=small"] = variant
    site.link = lambda one, shelf: f"/item/{one.slug}" + "?size=small" * (one is item)
    shop = register(site)
    crawl(shop)
    assert prices(shop) == site.prices


def test_canonical_links_that_all_name_the_home_page_are_ignored(site):
    for item in site.items:
        page = site.product(item).replace(f'href="/item/{item.slug}"', 'href="/"')
        site.pages[f"/item/{item.slug}"] = page
    shop = register(site)
    crawl(shop)
    assert prices(shop) == site.prices


def test_endless_filters_and_calendars_cost_few_requests(site):
    def calendar(asked):
        month = int(asked.target.rpartition("=")[2])
        days = "".join(f'<a href="/events?month={month * 9 + n}">on</a>' for n in range(9))
        return site.frame("Events", f"<h1>Events of month {month}</h1>{days}")

    site.pages["/events"] = calendar
    site.extra_links = '<a href="/events?month=1">Events</a>' + "".join(
        f'<a href="?{name}=v{value}">filter</a>'
        for name in ("colour", "sort")
        for value in range(30)
    )
    shop = register(site)
    visit = crawl(shop)
    assert prices(shop) == site.prices
    assert visit.requests < 75


def test_reviews_come_from_an_address_in_a_script_across_its_pages(site):
    texts = [f"After {n} months of daily use it still works very well." for n in range(2, 7)]
    site.items[0].reviews = list(zip([5, 4, 4, 3, 5], texts, strict=True))
    shop = register(site)
    crawl(shop)
    offer = shop.offers.get(name=site.items[0].name)
    assert sorted(review.text for review in offer.reviews.all()) == texts
    assert (offer.review_count, offer.rating) == (5, 4.2)
    assert site.asked_for("/reviews") == ["/reviews/1", "/reviews/1?page=2"]


def test_a_redesign_is_relearned_with_no_wrong_price_on_the_way(site, shop):
    ids, old_prices = set(shop.offers.values_list("pk")), site.prices
    wrapper = shop.templates.get(kind="product").wrapper
    site.is_redesigned = True
    for item in site.items:
        item.price += 2
    crawl(shop)

    assert prices(shop) == site.prices
    assert set(shop.offers.values_list("pk")) == ids
    assert shop.templates.filter(kind="product").first().wrapper not in (None, wrapper)
    for offer in shop.offers.all():
        history = [seen.price for seen in offer.observations.order_by("pk")]
        assert history == [old_prices[offer.name], site.prices[offer.name]]


def test_a_saved_wrapper_is_used_again(site, shop):
    learned_at = shop.templates.get(kind="product").learned_at
    site.items[0].price = Decimal("31.50")
    crawl(shop)
    assert prices(shop) == site.prices
    assert shop.templates.get(kind="product").learned_at == learned_at


@pytest.mark.parametrize("old_address_answers", ["redirect", "gone"])
def test_an_offer_keeps_its_identity_when_its_address_changes(site, shop, old_address_answers):
    item, ids = site.items[0], set(shop.offers.values_list("pk"))
    site.has_canonicals = False
    site.link = lambda one, shelf: f"/new/{one.number}" if one is item else f"/item/{one.slug}"
    moved = redirect("/new/1", 301) if old_address_answers == "redirect" else Answer(status=404)
    site.pages[f"/item/{item.slug}"] = moved
    crawl(shop)
    assert set(shop.offers.current().values_list("pk")) == ids
    assert shop.offers.get(name=item.name).url == f"{site.origin}/new/1"


def test_dull_pages_in_the_menu_do_not_hide_categories_of_the_same_shape(site):
    dull = [f"/shelf/notice-{letter}" for letter in "abcdefg"]
    site.pages = {path: f"<h1>{path}</h1><p>Nothing is sold here." for path in dull}
    site.pages["/"] = "".join(f'<a href="{path}">on</a>' for path in [*dull, "/shelf/everything"])
    shop = register(site)
    crawl(shop)
    assert prices(shop) == site.prices


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_shop_drawn_by_scripts_is_read_once_rendering_is_on(site):
    item = site.items[0]
    markup = json.dumps(site.product(item).partition("<main>")[2].partition("<script>")[0])
    script = f"<script>document.getElementById('app').innerHTML = {markup}</script>"
    site.pages["/"] = '<a href="/only">Our one product</a>'
    site.pages["/only"] = f'<html lang="en-GB"><div id="app"></div>{script}'
    shop = register(site)
    assert "JavaScript" in crawl(shop).cause
    shop.render_javascript = True
    assert crawl(shop).cause == ""
    assert prices(shop) == {item.name: item.price}


def with_addition(site, html, numbers):
    """These products' pages show something that none of the samples had."""
    plain = site.product
    site.product = lambda item: plain(item).replace(
        "</article>", f"{html(item) * (item.number in numbers)}</article>"
    )


def test_a_charge_that_the_wrapper_once_missed_is_read_on_every_later_page(db):
    charged = {17, *range(61, 69)}
    with Storefront(size=68) as site:
        with_addition(site, lambda item: "<p>Delivery £4.99</p>", charged)
        shop = register(site)
        crawl(shop)
    shipping = {offer.sku: offer.shipping for offer in shop.offers.exclude(shipping=None)}
    assert shipping == {f"H-{number:04}": Decimal("4.99") for number in charged}


def test_a_repeated_delivery_line_costs_what_it_would_on_each_page_alone(db):
    def delivery(item):
        bulky = "<p>Delivery £30.00</p>" * (item.number == 46)
        return f"<p>Delivery £4.99, free on orders over £50.00.</p>{bulky}"

    with Storefront(size=48) as site:
        for item in site.items:
            item.price = Decimal(f"{10 + item.number * 37 % 80}.50")
        with_addition(site, delivery, range(49))
        shop = register(site)
        crawl(shop)
        alone = {i.name: read_page(parse_page(site.product(i))).shipping for i in site.items}
    assert dict(shop.offers.values_list("name", "shipping")) == alone
    assert set(alone.values()) == {Decimal("4.99"), None}
    assert set(shop.offers.values_list("free_shipping_from", flat=True)) == {50}


def test_a_trusted_wrapper_finds_facts_in_rows_that_its_samples_lacked(db):
    def table(item):
        rows = {"Weight": f"{item.number} kg", "Power": f"{item.number}0 W"}
        if item.number > 42:
            rows |= {"MPN": f"ZX-{item.number}0", "Condition": "Refurbished"}
        cells = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in rows.items())
        return f'<table class="specs">{cells}</table>'

    with Storefront(size=48) as site:
        with_addition(site, table, range(49))
        shop = register(site)
        crawl(shop)
    refurbished = shop.offers.filter(condition="refurbished").values_list("mpn", flat=True)
    assert sorted(refurbished) == [f"ZX-{number}0" for number in range(43, 49)]
