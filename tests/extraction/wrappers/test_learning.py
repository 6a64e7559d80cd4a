import json
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.page import parse_page
from extraction.shop_reader.combining import needs_reading, unsure_fields
from extraction.values import Availability, Evidence, PageKind, Reading
from extraction.wrappers.fields import FIELDS
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.learning import METHODS, Sample, learn_best, learn_wrapper
from extraction.wrappers.product import ProductWrapper
from tests.extraction.wrappers.shops import (
    RandomTemplate,
    goods,
    on_sale,
    page_of,
    price_line,
    render,
    samples_of,
    sold_out,
)

PLAIN = [goods(number) for number in range(8)]
VARIED = [*PLAIN[:5], on_sale(5), sold_out(6), goods(7, brand=None, mpn="XK-7"), on_sale(8)]


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


def values(reading, fields=(*FIELDS, "currency")):
    return {field: getattr(reading, field) for field in fields}


@pytest.mark.parametrize(
    "item", [goods(30), on_sale(31), sold_out(32), goods(33, gtin=None, mpn="ZZ-1", brand=None)]
)
def test_every_field_of_an_unseen_page_is_read(method, item):
    reading = learn_wrapper(samples_of(VARIED), method).apply(page_of(item))

    assert values(reading) == values(item)
    assert reading.sources["price"].source == method
    assert not needs_reading(reading)


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from(METHODS))
def test_the_data_of_a_random_template_is_recovered(seed, method):
    template = RandomTemplate(seed)
    kinds = [goods, on_sale, goods, sold_out, lambda number: goods(number, gtin=None)]
    items = [kinds[number % 5](number) for number in range(20)]
    fields = ("name", "price", "old_price", "availability", "brand", "gtin", "sku")

    wrapper = learn_wrapper([Sample(template.page(item), item) for item in items[:15]], method)

    for item in items[15:]:
        assert values(wrapper.apply(template.page(item)), fields) == values(item, fields)


def test_the_description_shows_the_named_slots():
    trinity, tree = (learn_wrapper(samples_of(VARIED), method).describe() for method in METHODS)

    assert r"<h1\.title>(?P<name>.*?)</h1>" in trinity
    assert "name, " in tree
    assert "old_price" in tree


def test_an_unseen_banner_costs_nothing(method):
    page = page_of(goods(30), banner="<div><h1>Winter sale</h1><p>Gifts from €9.00</p></div>")

    assert values(learn_wrapper(samples_of(PLAIN), method).apply(page)) == values(goods(30))


def test_a_page_of_another_template_gives_nothing(method):
    page = parse_page('<div class="offer"><h1 class="title">Fan</h1><p class="cost"><span>€5.00')

    assert learn_wrapper(samples_of(PLAIN), method).apply(page) == Reading(kind=PageKind.OTHER)


def test_one_price_on_all_samples_is_still_a_slot(method):
    samples = samples_of([goods(number, price=Decimal(10)) for number in range(6)])

    assert learn_wrapper(samples, method).apply(page_of(goods(30))).price == goods(30).price


def test_an_error_page_among_the_samples_does_no_harm(method):
    stray = Sample(parse_page("<h1>Server error</h1>"), Reading(name="Server error"))

    wrapper = learn_wrapper([stray, *samples_of(PLAIN)], method)

    assert wrapper == learn_wrapper(samples_of(PLAIN), method)


def test_the_vote_corrects_single_pages(method):
    samples = samples_of(PLAIN)
    for at in (0, 3, 4):
        samples[at] = Sample(samples[at].page, replace(PLAIN[at], price=Decimal("7.77")))

    wrapper = learn_wrapper(samples, method)

    assert [wrapper.apply(sample.page).price for sample in samples] == [i.price for i in PLAIN]


def test_listings_outvote_doubtful_readings():
    doubtful = {"price": Evidence("text", "€7.77", 0.5)}
    samples = [
        Sample(page_of(item), replace(item, price=Decimal("7.77"), sources=doubtful), listed=item)
        for item in PLAIN
    ]

    assert learn_best(samples).wrapper.apply(page_of(goods(30))).price == goods(30).price


def test_a_sold_out_page_never_gets_a_related_price(method):
    reading = learn_wrapper(samples_of(VARIED), method).apply(page_of(sold_out(30, price=None)))

    assert (reading.price, reading.availability) == (None, Availability.OUT_OF_STOCK)


@pytest.mark.parametrize(
    "line",
    [
        '<p class="cost"><del>€90.00</del> <ins>€60.00</ins></p>',
        '<p class="cost"><span>€90.00</span> <em>€60.00</em></p>',
        '<p class="cost"><span>€90.00</span> <span>€60.00</span></p>',
        '<p class="cost"><span class="before">€90.00</span></p>',
        '<p class="cost"><span><s>€90.00</s> €60.00</span></p>',
        '<p class="cost"><span>€90.00</span></p><p class="deal">Today €60.00</p>',
        '<p class="cost"><span>From €60.00</span></p>',
        '<p class="cost"><span>€9.00 per month</span></p>',
    ],
)
def test_a_price_shown_in_a_new_way_leaves_the_wrapper_unsure(method, line):
    page = page_of(goods(30), price=lambda item: line)

    reading = learn_wrapper(samples_of(PLAIN), method).apply(page)

    assert (reading.name, reading.price) == (goods(30).name, None)
    assert "price" in unsure_fields(reading)


def test_a_new_sold_out_badge_beside_the_usual_text_leaves_stock_unsure(method):
    page = page_of(goods(30), extra='<em class="badge">Sold out</em>')

    reading = learn_wrapper(samples_of(PLAIN), method).apply(page)

    assert (reading.price, reading.availability) == (goods(30).price, None)
    assert needs_reading(reading)


def test_a_rated_page_whose_count_is_not_in_its_slot_needs_a_reading(method):
    page = parse_page(render(goods(30)).replace("<a>41 reviews</a>", "<b>41 reviews</b>"))

    reading = learn_wrapper(samples_of(PLAIN), method).apply(page)

    assert (reading.rating, reading.review_count) == (goods(30).rating, None)
    assert needs_reading(reading)


def test_a_sale_price_added_after_the_usual_one_is_learned(method):
    def price(item):
        usual = price_line(replace(item, price=item.old_price or item.price, old_price=None))
        return usual + (f'<p class="deal">€{item.price:.2f}</p>' if item.old_price else "")

    wrapper = learn_wrapper(samples_of([*PLAIN, on_sale(9)], price=price), method)

    for item in (goods(30), on_sale(31)):
        reading = wrapper.apply(page_of(item, price=price))
        assert (reading.price, reading.old_price) == (item.price, item.old_price)


def test_another_products_old_price_is_not_elected_by_coincidence(method):
    card = '<div class="card"><a href="/fan">Fan</a><s>€500.00</s></div>'
    items = [*PLAIN, *(goods(number, old_price=Decimal(500)) for number in (8, 9))]
    pages = samples_of(
        items, banner=card, price=lambda item: price_line(goods(0, price=item.price))
    )

    assert learn_wrapper(pages, method).apply(page_of(goods(30), banner=card)).old_price is None


def test_a_field_outside_the_slots_calls_for_a_reading_only_where_it_shows():
    note = "<p>Postage is €3.00</p>"
    sources = {"shipping": Evidence("text", "Postage is €3.00")}
    posted = [goods(number, shipping=Decimal(3), sources=sources) for number in (8, 9)]

    wrapper = learn_wrapper(samples_of(PLAIN) + samples_of(posted, extra=note))

    assert unsure_fields(wrapper.apply(page_of(goods(30), extra=note))) == ["shipping"]
    assert not needs_reading(wrapper.apply(page_of(goods(30))))


def test_trinity_wins_a_tie_on_held_out_samples():
    learned = learn_best(samples_of(PLAIN))

    assert (learned.method, learned.scores) == (
        "trinity",
        {"trinity": 1.0, "tree": 1.0, "dom": 1.0},
    )
    assert learned.sample_values[0]["price"] == "20.95"
    assert learned.sample_values[0]["category"] == "Household > Kettles"


def test_too_few_or_unexplained_samples_give_no_wrapper():
    unexplained = [Sample(page_of(item), goods(40 + at)) for at, item in enumerate(PLAIN)]

    assert learn_best(samples_of(PLAIN[:3])) is None
    assert learn_best(unexplained) is None
    with pytest.raises(WrapperError, match="at least 2 product pages"):
        learn_wrapper(samples_of(PLAIN[:1]))


def test_a_saved_wrapper_is_the_same_wrapper(method):
    wrapper = learn_wrapper(samples_of(VARIED), method)

    assert ProductWrapper.from_json(json.loads(json.dumps(wrapper.to_json()))) == wrapper


@pytest.fixture(scope="module")
def saved():
    return json.dumps(learn_wrapper(samples_of(VARIED)).to_json())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "Upgrade the program"),
        ({"version": "1"}, "no version number"),
        ({"format": "other"}, "not a saved product wrapper"),
        ({"rules": [{"field": "price"}]}, "damaged: 'cut' is missing"),
        ({"landmarks": 3}, "damaged: found int in place of list"),
    ],
)
def test_a_damaged_or_newer_wrapper_is_refused(saved, change, message):
    with pytest.raises(WrapperError, match=message):
        ProductWrapper.from_json(json.loads(saved) | change)


@settings(max_examples=150)
@given(st.randoms(use_true_random=False), st.sampled_from([None, -1, 99, "", "@", "{", [], {}]))
def test_damage_anywhere_is_refused_or_harmless(saved, dice, junk):
    data = json.loads(saved)
    holder, key = data, dice.choice(["rules", "rules", "rules", *data])
    while isinstance(holder[key], dict | list) and holder[key] and dice.random() < 0.9:
        holder = holder[key]
        key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = junk

    try:
        wrapper = ProductWrapper.from_json(data)
    except WrapperError:
        return
    assert wrapper.apply(parse_page(render(goods(30)))).price in (None, goods(30).price)
