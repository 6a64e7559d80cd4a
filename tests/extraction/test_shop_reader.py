import json
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from extraction.page import parse_page
from extraction.shop_reader import (
    SAMPLES_TO_LEARN,
    Expected,
    SavedPage,
    ShopReader,
    Template,
    products,
)
from extraction.values import PageKind, Reading
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lessons import teach
from tests.extraction.wrappers.shops import goods, page_of, price_line, render

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
NEW = goods(30)


def listed(item):
    return Expected(Reading(name=item.name, price=item.price))


def saved(page=page_of, count=SAMPLES_TO_LEARN):
    return [SavedPage(page(item), listed(item)) for item in map(goods, range(count))]


def learned(pages):
    reader = ShopReader(since=MONDAY, reads_lists=False)
    (key,) = {reader.read(one.page, one.expected).template for one in pages}
    if reader.template(key).kind == "product":
        reader.learn(key, pages)
    return reader, key


def reloaded(reader, days=0):
    state = json.loads(json.dumps([template.to_json() for template in reader.templates]))
    return ShopReader(map(Template.from_json, state), MONDAY + timedelta(days), reads_lists=False)


def click(page, text, field):
    return teach(page, page.root.xpath("//*[starts-with(text(), $text)]", text=text)[-1], field)


@pytest.fixture
def read_alone(monkeypatch):
    """The URLs of the pages that were read without a wrapper."""
    urls, read_page = [], products.read_page
    monkeypatch.setattr(
        products, "read_page", lambda page, **how: urls.append(page.url) or read_page(page, **how)
    )
    return urls


def test_pages_wait_until_their_template_is_learned():
    reader, pages = ShopReader(), saved()

    first = [reader.read(one.page, one.expected) for one in pages]
    final = reader.learn(first[0].template, pages)
    later = reader.read(page_of(NEW))

    assert all(result.should_wait for result in first)
    assert [result.offers[0].price for result in final] == [goods(n).price for n in range(8)]
    assert (later.should_wait, later.offers[0].sources["price"].source) == (False, "trinity")
    assert reader.take_changes() == (reader.templates, [])
    assert reader.take_changes() == ([], [])


def test_trust_and_the_delivery_line_are_saved_with_the_state(read_alone):
    def page(item):
        return page_of(item, extra='<p class="post">Delivery: €4.99</p>')

    reader, _ = learned(saved(page))
    for item in map(goods, range(40, 15, -1)):
        reader.read(page(item), listed(item))
    read_alone.clear()

    (offer,) = reloaded(reader).read(page(NEW), listed(NEW)).offers

    assert (offer.price, offer.shipping, read_alone) == (NEW.price, Decimal("4.99"), [])
    reloaded(reader, days=1).read(page(NEW), listed(NEW))
    assert read_alone == [page(NEW).url]  # a new visit begins with checks


def test_a_trusted_wrapper_leaves_a_refusal_to_ship_to_the_single_page_reading(read_alone):
    reader, _ = learned(saved())
    for item in map(goods, range(40, 15, -1)):
        reader.read(page_of(item), listed(item))
    read_alone.clear()
    refusing = page_of(NEW, extra='<meta itemprop="doesNotShip" content="true">')

    reader.read(page_of(NEW), listed(NEW))
    reader.read(refusing, listed(NEW))

    assert read_alone == [refusing.url]


def test_a_wrapper_that_no_longer_agrees_is_dropped_and_learned_again():
    def moved(item):
        line = f'<p class="cost"><strong>€{item.price:.2f}</strong></p>'
        return parse_page(render(item, price=lambda _: line).replace("h1", "h2"), item.image)

    reader, key = learned(saved())
    reader, pages = reloaded(reader, days=1), saved(moved)

    results = [reader.read(one.page, one.expected) for one in pages]
    reader.learn(key, pages)

    assert all(result.should_wait for result in results)
    assert sum(result.drops_samples for result in results) == 1
    assert reader.template(key).wrapper.apply(moved(NEW)).price == NEW.price


def test_a_template_with_a_damaged_wrapper_opens_without_it():
    template = Template.from_json({"kind": "product", "fingerprint": [1], "wrapper": {"a": 1}})

    assert template.wrapper is None


def with_lines(item):
    """Unmarked lines, each under one whose text differs from page to page."""
    was = "<li><s>€999.00</s></li>" if item.sku.endswith("30") else ""
    lines = (
        f'<ul class="lines"><li>Brand: <a>{item.brand}</a></li><li>Product Code: C{item.sku}</li>'
        f'</ul><ul class="lines">{was}<li><h2>€{item.price:.2f}</h2></li>'
        f"<li>Ex Tax: €{item.price - 5:.2f}</li></ul>"
    )
    return page_of(item, price=lambda _: lines)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_a_lesson_binds_to_its_caption_and_outranks_the_listing(count):
    pages = saved(with_lines, count)
    reader, key = learned(pages)
    price = click(pages[0].page, "Ex Tax", "price")

    assert reader.preview(price, pages) == [f"{goods(n).price - 5:.2f}" for n in range(count)]
    reader.teach(key, price, pages)
    reader.teach(key, click(pages[0].page, "Product Code", "mpn"), pages)

    for item in (NEW, goods(31)):
        result = reloaded(reader, days=1).read(with_lines(item), listed(item))
        (offer,) = result.offers
        assert (offer.price, offer.mpn) == (item.price - 5, f"C{item.sku}")
        assert offer.sources["price"].source == "lesson"
        assert not (offer.disputed or result.should_wait)


CHANGED_LINES = [
    '<p class="cost"><span>€12.00 with Clubcard</span></p><p>€{}</p>',
    '<p class="cost"><span>€11.00 a month</span></p><p>Cash price €{}</p>',
    '<p class="cost"><span>Save €8.00</span></p><p>Now €{}</p>',
]


def test_a_taught_price_slot_that_comes_to_hold_other_amounts_yields_to_page_and_listing():
    pages = saved()
    reader, key = learned(pages)
    reader.teach(key, click(pages[0].page, "€20.95", "price"), pages)
    items = [goods(number) for number in range(30, 33)]
    changed = [
        SavedPage(page_of(item, price=lambda _, line=line: line), listed(item))
        for item, line in (
            (i, line.format(i.price)) for i, line in zip(items, CHANGED_LINES, strict=True)
        )
    ]

    before = [reader.read(one.page, one.expected) for one in changed]
    reader.learn(key, [*changed, *pages])
    after = [reloaded(reader, days=1).read(one.page, one.expected) for one in changed]

    for results in (before, after):
        assert [result.reading.price for result in results] == [item.price for item in items]


def test_a_harmless_word_beside_the_taught_price_keeps_the_lesson():
    def page(item, word=""):
        lines = f'<h2>€9.00</h2><p class="cost"><span>€{item.price}{word}</span></p>'
        return page_of(item, price=lambda _: lines)

    decoy = Expected(Reading(price=Decimal(9)))
    pages = [SavedPage(page(goods(n), " each" * (n % 2)), decoy) for n in range(8)]
    reader, key = learned(pages)

    reader.teach(key, click(pages[0].page, "€20.95", "price"), pages)

    assert reloaded(reader).read(page(NEW, " each"), decoy).reading.price == NEW.price


def test_where_a_lesson_that_corrects_listings_does_not_fit_there_is_no_price():
    pages = saved(with_lines)
    reader, key = learned(pages)
    reader.teach(key, click(pages[0].page, "Ex Tax", "price"), pages)
    without_line = parse_page(with_lines(NEW).html.replace("Ex Tax: €", "Points: "), NEW.image)

    assert reloaded(reader).read(without_line, listed(NEW)).reading.price is None


def test_a_lesson_in_a_small_shop_leaves_the_price_to_single_pages():
    pages = saved(with_lines, 2)
    reader, key = learned(pages)

    reader.teach(key, click(pages[0].page, "Product Code", "mpn"), pages)

    reader = reloaded(reader, days=1)
    for item in map(goods, range(31, 36)):
        (offer,) = reader.read(with_lines(item), Expected(may_wait=False)).offers
        assert (offer.mpn, offer.price, offer.disputed) == (f"C{item.sku}", item.price, False)
        assert offer.sources["price"].source == "text"


def test_a_forgotten_lesson_leaves_nothing_behind():
    pages = saved(with_lines)
    reader, key = learned(pages)
    reader.teach(key, click(pages[0].page, "Ex Tax", "price"), pages)

    reader.forget(key, "price", pages)

    assert reloaded(reader).read(with_lines(NEW)).reading.price == NEW.price


def test_a_lesson_does_not_bind_to_an_id_of_its_own_page():
    def page(item):
        return page_of(item, extra=f'<p class="part" id="of-{item.name[:5]}">Z{item.sku}</p>')

    pages = saved(page, 4)
    reader, _ = learned(pages)

    assert None not in reader.preview(click(pages[0].page, "ZS-", "mpn"), pages)


@pytest.mark.parametrize("name", ["K200", "Keyboard K200", "Gift card €25", "2024", "R 1200"])
def test_a_title_is_refused_as_a_price(name):
    page = page_of(goods(0, name=name))

    for element in (page.root.find(".//h1"), page.root.findall(".//ol/li/a")[-1]):
        with pytest.raises(WrapperError, match=r"a title|shows no price"):
            teach(page, element, "price")


def unrecognised(item):
    html = f"""<title>{item.name}</title><div class="sheet"><h1>{item.name}</h1>
    <p class="ref">{item.sku}</p><p class="figure">{item.price:.2f}</p></div>"""
    return parse_page(html, f"https://shop.test/{item.sku}")


def test_pages_that_were_not_recognised_can_be_taught():
    pages = [SavedPage(one.page) for one in saved(unrecognised, 3)]
    reader, key = learned(pages)
    assert reader.read(unrecognised(NEW)).kind is PageKind.OTHER

    reader.teach(key, click(pages[0].page, "20.95", "price"), pages)

    (offer,) = reloaded(reader, days=1).read(unrecognised(NEW)).offers
    assert (offer.name, offer.price) == (NEW.name, NEW.price)
    priceless = parse_page(re.sub(r"\d+\.\d+", "", unrecognised(NEW).html))
    assert reader.read(priceless).offers == []


def test_a_lesson_that_fits_no_saved_page_changes_nothing():
    pages = saved()
    reader, key = learned(pages)
    before = reader.template(key).to_json()

    with pytest.raises(WrapperError, match="reads nothing"):
        reader.teach(key, click(unrecognised(NEW), "234.85", "price"), pages)

    assert reader.template(key).to_json() == before


def test_an_admin_names_a_slot():
    def page(item):
        return page_of(item, price=lambda _: f'{price_line(item)}<i class="x">Z{item.sku}</i>')

    pages = saved(page)
    reader, key = learned(pages)
    (slot,) = (slot for slot in reader.template(key).slots if slot.values[0] == "ZS-5000")

    reader.teach(key, reader.slot_lesson(key, slot.id, "mpn", pages), pages)

    assert reader.read(page(NEW)).reading.mpn == "ZS-5030"
    assert reader.template(key).learners["mpn"] == "lesson"
