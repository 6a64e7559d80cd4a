from decimal import Decimal

import pytest

from extraction.values import Availability
from extraction.wrappers.lists import learn_list
from tests.extraction.wrappers.lists.shop_pages import card, cards, listing


@pytest.fixture(scope="module")
def wrapper():
    """Learned from plain records, so every other look below is new to it."""
    return learn_list([listing(cards(range(6)))], "offers")


@pytest.mark.parametrize(
    ("shown", "price", "old_price"),
    [
        ("£47<sup>95</sup>", "47.95", None),
        ("1.299,00 €", "1299.00", None),
        ("<s>£60.00</s> £45.00", "45.00", "60.00"),
        ("statt 60,00 € nur 45,00 €", "45.00", "60.00"),
        ("<span>£45.00</span> <span>£70.00</span>", "45.00", "70.00"),
        ("£48.00 <small>(£40.00 ex VAT)</small>", "48.00", None),
        ("<del>£60.00</del> £48.00 inc. VAT (£40.00 ex. VAT)", "48.00", "60.00"),
        ("<p>£12.50 per month</p><p>£300.00</p>", "300.00", None),
        ("<p>£3.20</p><p>£12.80 / kg</p>", "3.20", None),
        ("<p>£5.40</p><p>+ £9.90 delivery</p>", "5.40", None),
        ("<p>Save £15.00</p><p>£30.00</p>", "30.00", None),
        ("<p>£30.00</p><p>Members pay £27.00</p>", "30.00", None),
        ("<p class=price>2 for £50.00</p><p>£30.00</p>", "30.00", None),
        ("<p class=price>£27.00 each when you buy 3</p><p>£30.00</p>", "30.00", None),
        ("<p>€127.00</p><p>US$140.00</p>", "127.00", None),
        ('<span class="price">19.90</span>', "19.90", None),
        ('<p class="price-and-delivery"><b class="price">£19.90</b></p>', "19.90", None),
        ('<p class="incl-vat">£48.00</p><p class="excl-vat">£40.00</p>', "48.00", None),
        ("<del>£60.00</del>", None, None),
        ("£12.50 per month", None, None),
        ("Free delivery on orders over £50", None, None),
        ("Call us", None, None),
    ],
)
def test_the_price_is_what_anyone_pays_today_or_none(wrapper, shown, price, old_price):
    [offer] = wrapper.offers(listing(card(1, shown)))

    assert offer.price == (price and Decimal(price))
    assert offer.old_price == (old_price and Decimal(old_price))


def test_a_range_gives_its_low_end(wrapper):
    [offer] = wrapper.offers(listing(card(1, "£20.00 – £35.00")))

    assert (offer.price, offer.price_is_from, offer.old_price) == (20, True, None)


def test_a_name_gives_neither_price_nor_rating(wrapper):
    record = card(1, "£22.00", name="5 Star £25 Gift Box").replace('alt=""', 'alt="5 Star £25"')

    [offer] = wrapper.offers(listing(record))

    assert (offer.price, offer.old_price, offer.rating) == (22, None, None)


def test_an_offer_has_its_link_picture_stock_and_rating(wrapper):
    extra = '<span aria-label="Rated 9 out of 10"></span><p>Sold out</p>'

    [offer] = wrapper.offers(listing(card(1, extra=extra)))

    assert offer.url == "https://corner.example.co.uk/p/1"
    assert offer.image == "https://corner.example.co.uk/1.jpg"
    assert (offer.currency, offer.rating) == ("GBP", 4.5)
    assert offer.availability is Availability.OUT_OF_STOCK


def test_a_sold_out_badge_on_every_record_says_nothing():
    sample = listing("".join(card(n, extra="<p>Sold out</p>") for n in range(5)))

    assert {offer.availability for offer in learn_list([sample], "offers").offers(sample)} == {None}


def test_a_name_cut_short_is_completed_from_its_picture(wrapper):
    record = card(1, name="Copper Kettle wi…").replace('alt=""', 'alt="Copper Kettle with Lid"')

    assert wrapper.offers(listing(record))[0].name == "Copper Kettle with Lid"


def test_a_box_of_several_products_between_the_records_is_no_offer(wrapper):
    box = f'<li class="card"><section><ol>{cards([7, 8])}</ol></section></li>'

    assert [offer.price for offer in wrapper.offers(listing(card(1) + box))] == [Decimal("11.50")]


def test_stars_are_counted_by_their_look_when_classes_mean_nothing():
    def stars(count):
        return "<p>" + '<i class="qa"></i>' * count + '<i class="zb"></i>' * (5 - count) + "</p>"

    sample = listing("".join(card(n, extra=stars(n)) for n in (2, 4, 5)))

    assert [offer.rating for offer in learn_list([sample], "offers").offers(sample)] == [2, 4, 5]


@pytest.mark.parametrize(
    ("trail", "path", "category"),
    [
        ('<p class="breadcrumbs">{} › Kitchen › Page 2</p>', "/kitchen", ("Living", "Kitchen")),
        ("<p>{} / Kitchen</p>", "/kitchen", ("Living", "Kitchen")),
        ("", "/kitchen", ("Kitchen",)),
        ("", "/find?q=kitchen", ()),
    ],
)
def test_the_category_is_the_trail_or_else_the_heading(trail, path, category):
    links = '<a href="/">Home</a> › <a href="/living">Living</a>'
    sample = listing(cards(range(3)), before=trail.format(links), path=path)

    assert learn_list([sample], "offers").offers(sample)[0].category == category
