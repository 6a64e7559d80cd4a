import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawling.aliases import AliasRules
from crawling.categories import listing_category, product_category
from crawling.links import Role, find_leads
from crawling.patterns import pattern_of
from crawling.reviews import review_addresses
from crawling.yields import MAX_PATTERNS, Yields
from extraction.page import parse_page

SHOP = "http://shop.example"


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("/maker/aldwick/", "/maker/brenta/page/2/", True),
        ("/maker/aldwick/", "/item/aldwick/", False),
        ("/i.php?do=show&id=1", "/i.php?id=2&do=show", True),
        ("/i.php?do=show&id=1", "/i.php?do=list&id=1", False),
        ("/events/2031/05", "/events/2032/11", True),
    ],
)
def test_patterns_group_addresses_of_one_purpose(one, other, are_alike):
    assert (pattern_of(SHOP + one) == pattern_of(SHOP + other)) == are_alike


@pytest.mark.parametrize(
    ("link", "role", "depth"),
    [
        ('<a href="?seite=2">weiter</a>', Role.LISTING, 3),
        ('<a href="/tea/page/2/">more</a>', Role.LISTING, 3),
        ('<a href="/tea?chunk=2">2</a>', Role.LISTING, 3),
        ('<a href="/more/abc" rel="next">on</a>', Role.LISTING, 3),
        ('<a href="?colour=red">Red</a>', Role.VARIATION, 4),
        ('<a href="/cups">Cups</a>', Role.LINK, 4),
        ('<footer><a href="/terms">Terms</a></footer>', Role.FOOTER, 4),
    ],
)
def test_pagination_comes_early_and_uses_no_depth(link, role, depth):
    page = parse_page(link, f"{SHOP}/tea")
    [lead] = find_leads(page, 3, may_paginate=True, was_fruitful=True)
    assert (lead.role, lead.depth) == (role, depth)


@given(st.integers(100, 5000))
def test_a_fruitless_pattern_is_sampled_ever_more_rarely(addresses):
    yields, fetched = Yields(), 0
    for _ in range(addresses):
        if yields.admits("/events/*"):
            fetched += 1
            yields.note_waste("/events/*")
    assert 5 < fetched <= 10
    assert yields.note_fruit("/events/*")
    assert yields.admits("/events/*")


def test_only_so_many_patterns_are_remembered():
    yields = Yields()
    for number in range(MAX_PATTERNS * 2):
        yields.note_waste(f"/{number}")
    assert len(yields.to_json()["patterns"]) == MAX_PATTERNS


def test_a_parameter_is_dropped_only_where_two_pages_proved_it_idle():
    rules, unseen = AliasRules(), f"{SHOP}/i.php?cat=4&item=9"
    for item in (1, 1, 2):
        assert rules.plain(unseen) == unseen
        rules.note_same_page(f"{SHOP}/i.php?cat=3&item={item}", f"{SHOP}/i.php?item={item}", True)
    rules = AliasRules.from_json(json.loads(json.dumps(rules.to_json())))
    assert rules.plain(unseen) == f"{SHOP}/i.php?item=9"
    assert rules.plain(f"{SHOP}/i.php?cat=4") == f"{SHOP}/i.php?cat=4"


def test_a_lists_first_page_does_not_prove_its_number_idle():
    rules = AliasRules()
    for shelf in ("tea", "cups"):
        rules.note_same_page(f"{SHOP}/{shelf}?from=0", f"{SHOP}/{shelf}", False)
    assert rules.plain(f"{SHOP}/tea?from=20") == f"{SHOP}/tea?from=20"


@pytest.mark.parametrize(
    ("body", "found"),
    [
        (
            '<a href="/tea-pot/reviews/">All</a><a href="/tea-pot/reviews/add/">',
            "/tea-pot/reviews/",
        ),
        (r'<script>x = {"u": "\/ajax\/bewertungen?id=41"}</script>', "/ajax/bewertungen?id=41"),
        ('<div data-src="/avis/41"></div>', "/avis/41"),
        ('<a href="/reviews">What customers say of us</a>', None),
        ('<a href="/reviews/7">Cup</a><a href="/reviews/8">Jug</a>', None),
        ('<a href="#reviews">Reviews</a>', None),
    ],
)
def test_only_the_products_own_reviews_are_looked_for(body, found):
    assert review_addresses(parse_page(body, f"{SHOP}/tea-pot")) == (
        [SHOP + found] if found else []
    )


@pytest.mark.parametrize(
    ("path", "crumbs", "category"),
    [
        ("/c/7", ["Shop", "Kitchen", "Kettles", "Page 2"], ("Kitchen", "Kettles")),
        ("/c/8", ["Brand new toys"], ("Brand new toys",)),
        ("/marken/brenta", ["Brenta"], ()),
        ("/b/3", ["Brands", "Brenta"], ()),
        ("/c/9", ["Special offers"], ()),
    ],
)
def test_brands_and_promotions_are_no_categories(path, crumbs, category):
    assert listing_category(SHOP + path, crumbs) == category


def test_a_listing_only_deepens_a_products_own_category():
    assert product_category(("Home",), ("Home", "Lamps"), None) == ("Home", "Lamps")
    assert product_category(("Garden",), ("Home", "Lamps"), None) == ("Garden",)
    assert product_category((), ("Brenta",), "BRENTA") == ()
