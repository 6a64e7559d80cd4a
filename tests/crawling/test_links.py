import pytest

from crawling.aliases import AliasRules
from crawling.categories import with_menu_parents
from crawling.editions import Editions
from crawling.links import Role, find_leads
from crawling.reviews import review_addresses
from extraction.page import parse_page

SHOP = "https://shop.example"


def roles(target, links):
    html = "".join(f'<a href="{address}">{text}</a>' for address, text in links.items())
    leads = find_leads(parse_page(html, SHOP + target), 1, may_paginate=True, was_fruitful=True)
    return {lead.url.removeprefix(SHOP): lead.role for lead in leads}


@pytest.mark.parametrize("narrowed", ["/lamps?stars=2", "/lamps?limit=2", "/lamps?f=stars:2"])
def test_a_numbered_filter_is_not_a_next_page(narrowed):
    found = roles("/lamps", {narrowed: "2", "/lamps?page=2": "Next"})
    assert found == {narrowed: Role.VARIATION, "/lamps?page=2": Role.LISTING}


def test_pagination_in_an_unknown_spelling_is_followed():
    found = roles("/lamps", {"/lamps?leaf=2": "2", "/lamps?per_page=24": "24"})
    assert found == {"/lamps?leaf=2": Role.LISTING, "/lamps?per_page=24": Role.VARIATION}


def test_page_one_is_not_read_twice_unless_the_list_counts_from_zero():
    assert roles("/lamps", {"/lamps?page=1": "1"}) == {}
    assert roles("/lamps", {"/lamps?page=1": "2"}) == {"/lamps?page=1": Role.LISTING}


def test_another_order_is_a_variation_but_another_shelf_is_not():
    resorted, other = "/list?shelf=4&sort=price&page=1", "/list?shelf=5&sort=name"
    found = roles("/list?shelf=4&sort=name&page=2", {resorted: "Price", other: "Rugs"})
    assert found == {resorted: Role.VARIATION, other: Role.LINK}


def test_a_single_review_is_no_page_of_reviews():
    html = '<a href="/lamp_7/reviews/31/">Bright</a><a href="/lamp_7/reviews/">All</a>'
    assert review_addresses(parse_page(html, f"{SHOP}/lamp_7/")) == [f"{SHOP}/lamp_7/reviews/"]


def test_another_products_review_is_not_taken_for_its_number():
    html = '<a href="/go?do=review&item=3&entry=7">Latest review</a>'
    assert review_addresses(parse_page(html, f"{SHOP}/go?do=show&item=7")) == []


def test_a_review_address_may_be_escaped_in_a_script():
    html = r'<script>start({"from": "\u002Freviews\u002Fof\u002F7"})</script>'
    assert review_addresses(parse_page(html, f"{SHOP}/lamp")) == [f"{SHOP}/reviews/of/7"]


def written_in(language, target):
    return parse_page(f'<html lang="{language}"><p>Lamps</p></html>', SHOP + target)


@pytest.mark.parametrize(
    ("language", "target", "is_translation"),
    [
        ("fr", "/fr/lampes", True),
        ("de_DE", "/lampen?lang=de-de", True),
        ("en-US", "/us/lamps", True),
        ("en", "/en/lamps", False),
        ("en-GB", "/it/laptops", False),
        ("fr", "/lampes", False),
        ("", "/fr/lampes", False),
    ],
)
def test_a_translation_says_so_in_its_page_and_its_address(language, target, is_translation):
    editions = Editions()
    editions.note_goods(written_in("en-GB", "/"))
    assert editions.spot_translation(written_in(language, target)) == is_translation
    saved = AliasRules.from_json(AliasRules(editions=editions).to_json())
    assert saved.editions.is_foreign(SHOP + target) == is_translation
    assert not saved.editions.is_foreign(f"{SHOP}/lamps")


@pytest.mark.parametrize(
    "control",
    [
        '<input type="radio" name="p" value="1"><input type="radio" name="p" value="2">',
        '<button data-more="?p=2" data-help="/help?p=3">Load more</button>',
        '<select><option value="/lamps?p=2">2</option><option value="?sort=a">A</option></select>',
    ],
)
def test_pages_are_found_in_controls_where_there_are_no_links(control):
    page = parse_page(control, f"{SHOP}/lamps")
    leads = find_leads(page, 1, may_paginate=True, was_fruitful=True)
    assert [(lead.url, lead.depth) for lead in leads] == [(f"{SHOP}/lamps?p=2", 1)]


def test_a_nested_menu_gives_a_bare_heading_its_parents():
    menu = """<ul><li><a href="/light">Lighting</a><ul><li><a href="/bulbs">Bulbs</a></li>
<li><a href="/lamps">Lamps</a></li></ul></li></ul>"""
    page = parse_page(menu, f"{SHOP}/lamps?page=2")
    assert with_menu_parents(page, ("Lamps",)) == ("Lighting", "Lamps")
    assert with_menu_parents(page, ("Sale", "Lamps")) == ("Sale", "Lamps")
    assert with_menu_parents(page, ("Bulbs",)) == ("Bulbs",)


def test_a_currency_switch_is_not_followed_but_a_link_that_names_a_currency_is():
    links = {
        "/lamps?currency=USD": "Dollars",
        "/?currency=EUR": "Euros",
        "/p/1?currency=GBP": "Arc",
    }
    assert roles("/lamps", links) == {"/p/1?currency=GBP": Role.LINK}


@pytest.mark.parametrize(
    ("control", "following"),
    [
        ('<a href="?currentPage=2">More</a>', "/lamps?currentPage=2"),
        ('<a href="?after=x9">Show 24 more</a>', "/lamps?after=x9"),
        ('<a href="/lamps/2">Mehr laden</a>', "/lamps/2"),
        ('<button data-next-url="/more/7?from=24">Load more</button>', "/more/7?from=24"),
        ("<form><input type=hidden name=page value=2><button>Load more</button>", "/lamps?page=2"),
        ('<a href="/about">See more</a>', None),
    ],
)
def test_load_more_is_a_next_page_and_uses_no_depth(control, following):
    page = parse_page(f"<p>Arc lamp £20.00</p>{control}", f"{SHOP}/lamps")
    leads = find_leads(page, 3, may_paginate=True, was_fruitful=True)

    next_pages = (lead.url.removeprefix(SHOP) for lead in leads if lead.depth == 3)
    assert next(next_pages, None) == following


def test_a_listing_without_a_heading_takes_its_name_from_the_menu():
    menu = """<ul><li><details><summary>Lighting</summary><ul><li><a href="/bulbs">Bulbs</a>
    <li><a href="/lamps">Lamps</a></ul></details></ul>"""

    assert with_menu_parents(parse_page(menu, f"{SHOP}/lamps"), ()) == ("Lighting", "Lamps")


def test_another_market_in_the_same_language_is_left_out():
    def page(path):
        return parse_page('<html lang="en"><a href="/en-gb/tea">Tea</a>', SHOP + path)

    editions = Editions()
    editions.note_goods(page("/"))

    assert not editions.spot_translation(page("/en-gb/tea"))
    assert editions.spot_translation(page("/en-se/tea"))
    assert editions.is_foreign(f"{SHOP}/en-se/cups")
