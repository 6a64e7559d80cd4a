import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lists import METHODS, ListWrapper, extract_records, learn_list, lesson_at
from extraction.wrappers.lists.noise import remove_noise
from extraction.wrappers.tokens import tokenise
from tests.extraction.wrappers.lists.shop_pages import GOODS, card, cards, listing, page

each_learner = pytest.mark.parametrize("method", METHODS)

OPTIONAL_PARTS = [
    '<span class="badge">New</span>',
    "<p>Made in small batches by a family workshop.</p>",
    '<div class="was"><del>£999.00</del></div>',
]
FRAMES = [
    ("<ul>{}</ul>", "{}", '<li class="item">{}</li>'),
    ("<div>{}</div>", "{}", "<div>{}</div>"),
    ("<div>{}</div>", "{}<hr>", "<article><div>{}</div></article>"),
    ("<section>{}</section>", '<div class="row">{}</div>', '<div class="cell">{}</div>'),
    ("<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>"),
]


@st.composite
def templated_listings(draw):
    """A random template's page and its data: fields in any order, options, a nested list, rows."""
    whole, row, cell = draw(st.sampled_from(FRAMES))
    heading = draw(st.sampled_from(["h2", "h4", "div"]))
    always = [
        f'<{heading}><a href="{{url}}">{{name}}</a></{heading}>',
        '<a href="{url}"><img src="{url}.jpg"></a>',
        draw(st.sampled_from(["<p><b>£{price}</b></p>", '<div class="cost">£{price}</div>'])),
    ]
    optional = draw(st.lists(st.sampled_from([*OPTIONAL_PARTS, "<ol>{sizes}</ol>"]), unique=True))
    parts = draw(st.permutations(always + optional))
    data, records = [], []
    for number in range(draw(st.integers(5, 12))):
        name, price = f"{GOODS[number % 5]} {number}", Decimal(draw(st.integers(100, 90000))) / 100
        shown = "".join(part for part in parts if part in always or draw(st.booleans()))
        sizes = "".join(f"<li>Size {size}</li>" for size in range(draw(st.integers(1, 4))))
        values = {"name": name, "price": f"{price:.2f}", "url": f"/p/{number}", "sizes": sizes}
        records.append(cell.format(shown.format(**values)))
        data.append((name, price, f"https://corner.example.co.uk/p/{number}"))
    width = draw(st.integers(2, 4))
    rows = (row.format("".join(records[at : at + width])) for at in range(0, len(records), width))
    return page(whole.format("".join(rows))), data


def names(offers):
    return [offer.name for offer in offers]


@each_learner
@settings(max_examples=40)
@given(templated_listings())
def test_each_learner_recovers_a_random_template_from_one_page(method, generated):
    sample, data = generated

    wrapper = ListWrapper.from_json(
        json.loads(json.dumps(learn_list([sample], "offers", method).to_json()))
    )

    assert wrapper.method == method
    assert [(offer.name, offer.price, offer.url) for offer in wrapper.apply(sample)] == data


@each_learner
@pytest.mark.parametrize("header", ["", "<tr><td><b>Our prices</b></td></tr>"])
def test_a_record_of_several_siblings_keeps_its_own_price(method, header):
    rows = "".join(
        f'<tr><td><a href="/p/{n}">{GOODS[n]}</a></td></tr><tr><td><b>£{n + 1}.00</b></td></tr>'
        for n in range(5)
    )
    sample = page(f"<table>{header}{rows}</table>")

    wrapper = learn_list([sample], "offers", method)

    assert [(offer.name, offer.price) for offer in wrapper.offers(sample)] == [
        (name, number) for number, name in enumerate(GOODS, 1)
    ]


def test_a_slogan_on_most_records_is_not_their_name():
    records = "".join(
        f'<li><a href="/p/{n}"><img src="/p/{n}.jpg"></a>{OPTIONAL_PARTS[1] * (n < 3)}'
        f'<p><b>£1.00</b></p><div><a href="/p/{n}">{name}</a></div></li>'
        for n, name in enumerate(GOODS)
    )
    sample = page(f"<ul>{records}</ul>")

    assert names(learn_list([sample], "offers").offers(sample)) == list(GOODS)


@each_learner
def test_striped_records_are_not_read_in_pairs(method):
    striped = (card(n).replace('"card"', f'"{("odd", "even")[n % 2]} card"') for n in range(7))
    sample = listing("".join(striped))

    assert len(learn_list([sample], "offers", method).offers(sample)) == 7


def test_the_expression_shows_nested_and_optional_parts():
    sizes = "<ol><li>Small</li><li>Large</li></ol>"
    sample = listing("".join(card(n, extra=sizes + "<em>New</em>" * (n % 2)) for n in range(4)))

    expression = learn_list([sample], "offers", "suffix").describe()

    assert expression.startswith("(<li.card>")
    assert "<ol>(<li>#text</li>)+</ol> (<em>#text</em>)?" in expression


def test_noise_is_what_pages_share_at_the_set_granularity_and_adverts():
    advert = '<div class="ad-slot"><a href="/win">Win a prize</a></div>'
    pages = [listing(cards([n, n + 1]), title=f"Shelf {n}", after=advert) for n in (1, 3)]
    streams = [tokenise(each.root) for each in pages]

    usual = {token.key for token in remove_noise(streams)[0]}
    coarse = {token.key for token in remove_noise(streams, granularity=1000)[0]}

    assert {"Add to cart", "Linen Apron XL 1"} <= usual
    assert not {"Aisle 7", "Win a prize"} & usual
    assert "Aisle 7" in coarse


@each_learner
@pytest.mark.parametrize(
    "side",
    [
        "<aside><ul>{}</ul></aside>",
        '<div class="carousel"><ul>{}</ul></div>',
        "<div><h2>You may also like</h2><ul>{}</ul></div>",
    ],
)
def test_a_longer_side_list_is_not_the_main_one(method, side):
    sample = listing(cards(range(3)), after=side.format(cards(range(20, 29))))

    offers = learn_list([sample], "offers", method).offers(sample)

    assert [offer.url[-2:] for offer in offers] == ["/0", "/1", "/2"]


def test_a_page_with_only_side_lists_has_no_list():
    empty = page("<p>Nothing matches.</p>", after=f"<aside><ul>{cards(range(4))}</ul></aside>")

    assert learn_list([empty], "offers") is None


def test_a_known_wrapper_reads_a_last_page_of_one_record_and_no_other_template():
    wrapper = learn_list([listing(cards(range(6))), listing(cards(range(6, 12)))], "offers")

    assert names(wrapper.offers(listing(card(12)))) == ["Walnut Salad Bowl 12"]
    assert wrapper.offers(page(f"<section><ol>{cards(range(3))}</ol></section>")) == []


def test_two_categories_with_the_same_goods_still_give_their_list():
    pages = [listing(cards(range(5)), title=title) for title in ("Home", "Kitchen")]

    assert [len(found.records) for found in extract_records(pages, "offers", "suffix")] == [5, 5]


@each_learner
def test_a_lesson_picks_the_marked_list_also_on_later_samples(method):
    def sample(first):
        marked = f'<aside><ol class="deals">{cards(range(first, first + 2))}</ol></aside>'
        return listing(cards(range(8)), after=marked)

    lesson = lesson_at(sample(20).root.find(".//aside//h3"))

    relearned = learn_list([sample(30)], "offers", method, lesson)

    assert names(relearned.offers(sample(40))) == ["Copper Kettle 40", "Linen Apron XL 41"]


def test_a_lesson_from_before_a_redesign_is_passed_over():
    sample = listing(cards(range(4)))

    assert len(learn_list([sample], "offers", lesson="body table tr td").offers(sample)) == 4


@pytest.mark.parametrize("wanted", ["offers", "reviews"])
@pytest.mark.parametrize("content", ["", "£5", "<div>" * 900 + "£5 3 May 2024", "<p>£1</p>" * 500])
def test_pages_without_a_list_give_no_records(content, wanted):
    assert extract_records([page(content)], wanted)[0].records == []
    assert learn_list([], wanted) is None


def test_wrong_calls_and_damaged_wrappers_are_refused():
    saved = learn_list([listing(cards(range(4)))], "offers").to_json()

    with pytest.raises(WrapperError, match="suffix, pat, tree"):
        learn_list([], "offers", "trinity")
    with pytest.raises(WrapperError, match="offers or reviews"):
        learn_list([], "goods")
    with pytest.raises(WrapperError, match="damaged"):
        ListWrapper.from_json(saved | {"locator": {"path": 3}})
