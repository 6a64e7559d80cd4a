import json
from datetime import date

import pytest

from extraction.page import parse_page
from extraction.values import Review
from extraction.wrappers.lists import METHODS, extract_records, learn_list, read_reviews
from extraction.wrappers.lists.dates import read_date
from tests.extraction.wrappers.lists.shop_pages import cards, listing, page, review

TEXTS = [
    "It boils fast and the handle stays cool.",
    "The lid rattles, but it pours without a drip.",
    "Lovely!",
]
AUTHORS = ["Odile Marchetti-Brandvold", "Wim", "Petra K."]
REVIEWS = "".join(map(review, AUTHORS, TEXTS))
PRAISE = review("Ann", "Quick delivery from a friendly shop.") + review(
    "Bo", "I will be back soon!"
)


def texts(reviews):
    return [each.text for each in reviews]


@pytest.mark.parametrize("method", METHODS)
def test_each_learner_reads_text_rating_and_date_but_no_name(method):
    sample = page(f"<section>{REVIEWS}</section>")

    wrapper = learn_list([sample], "reviews", method)

    assert wrapper.apply(sample) == [Review(text, 4, 5, date(2024, 5, 3)) for text in TEXTS]
    assert "Wim" not in json.dumps(wrapper.to_json())


def test_a_fragment_with_one_review_is_read_with_its_printed_scale():
    fragment = parse_page(review("Wim", TEXTS[0], rating="8/10"))

    assert read_reviews(fragment) == [Review(TEXTS[0], 8, 10, date(2024, 5, 3))]


def test_equal_texts_do_not_make_the_names_the_text():
    sample = page("".join(review(author, TEXTS[0]) for author in AUTHORS))

    assert texts(read_reviews(sample)) == [TEXTS[0]] * 3


@pytest.mark.parametrize(
    "signed", ["{} — Wim", "{} <em>Wim Okafor</em>", "{}</p><p>Wim, 3 May 2024", "<b>Wim:</b> {}"]
)
def test_a_signature_is_not_part_of_the_text(signed):
    sample = page("".join(review("Wim", signed.format(text)) for text in TEXTS))

    assert texts(read_reviews(sample)) == TEXTS


def test_paragraphs_are_joined_and_the_shops_reply_is_left_out():
    reply = (
        '<div class="reply"><p>We are sorry to hear that, and will send you a new one.</p></div>'
    )
    first = review("Wim", "It is <em>very</em> loud.</p><p>It leaks as well.", extra=reply)

    found = read_reviews(page(first + REVIEWS))

    assert texts(found) == ["It is very loud. It leaks as well.", *TEXTS]


def test_reviews_that_every_product_shows_are_not_the_products():
    pages = [
        page(f"<section>{own}</section><div>{PRAISE}</div>", title=f"Kettle {number}")
        for number, own in enumerate([REVIEWS, "", ""])
    ]

    assert [texts(found.records) for found in extract_records(pages, "reviews")] == [TEXTS, [], []]


@pytest.mark.parametrize(
    "box", ['<div class="testimonials">{}</div>', "<h2>Shop reviews</h2><div>{}</div>"]
)
def test_reviews_about_the_shop_are_not_the_products(box):
    assert read_reviews(page(box.format(PRAISE))) == []


def test_rated_offers_and_dated_news_are_not_reviews():
    news = "".join(f"<li><time>3 May 2024</time><p>{text}</p></li>" for text in TEXTS)
    rated = cards(range(4)).replace("</h3>", "</h3><p>4 out of 5</p><p>Arrives 3 May 2024</p>")

    assert read_reviews(listing(news)) == []
    assert read_reviews(listing(rated)) == []


def test_markup_stands_in_for_reviews_that_are_not_printed():
    own = {
        "@type": "Review",
        "author": {"name": "Wim Okafor"},
        "reviewBody": f"{TEXTS[0]} Wim Okafor",
        "reviewRating": {"ratingValue": 80, "bestRating": 100},
        "datePublished": "2024-05-03",
    }
    items = [
        {"@type": "Product", "review": own},
        {"@type": "Organization", "review": {"@type": "Review", "reviewBody": "A fine shop."}},
    ]

    found = read_reviews(page(f'<script type="application/ld+json">{json.dumps(items)}</script>'))

    assert found == [Review(TEXTS[0], 80, 100, date(2024, 5, 3))]


@pytest.mark.parametrize(
    ("text", "month_first", "day"),
    [
        ("2024-03-04T10:00", False, date(2024, 3, 4)),
        ("04/03/2024", False, date(2024, 3, 4)),
        ("03/04/2024", True, date(2024, 3, 4)),
        ("03/24/2024", False, date(2024, 3, 24)),
        ("am 4. März 2024", False, date(2024, 3, 4)),
        ("4 de marzo de 2024", False, date(2024, 3, 4)),
        ("Mar 4th, 2024", False, date(2024, 3, 4)),
        ("31/02/2024", False, None),
        ("4 kettles 2024", False, None),
    ],
)
def test_dates_are_read_as_shops_spell_them(text, month_first, day):
    assert read_date(text, month_first) == day
