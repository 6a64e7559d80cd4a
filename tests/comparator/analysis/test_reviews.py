import pytest

from comparator.analysis.review_judges import learn_from_reviews
from comparator.analysis.reviews import analyse_reviews
from comparator.catalogue.recording import record_reviews
from extraction.values import Review
from tests.factories import make_offer, make_product

pytestmark = pytest.mark.django_db


def review_in_a_new_shop(product, *reviews):
    offer = make_offer(product)
    record_reviews(offer.shop, {offer.key: list(reviews)})


def test_a_review_that_two_shops_show_counts_once():
    kettle = make_product()
    review_in_a_new_shop(kettle, Review("The lid is excellent.", 5), Review("It leaks.", 1))
    review_in_a_new_shop(kettle, Review("The lid is  excellent.", 5))

    analysis = analyse_reviews(kettle)

    assert (analysis.count, analysis.mean) == (2, 3)
    assert analysis.distribution == {5: 1, 4: 0, 3: 0, 2: 0, 1: 1}


def test_one_rave_ranks_below_many_good_reviews():
    new, proven = make_product(), make_product()
    review_in_a_new_shop(new, Review("Perfect.", 5))
    review_in_a_new_shop(proven, *(Review(f"Good after {n} weeks.", 4.5) for n in range(20)))

    assert analyse_reviews(new).adjusted_mean < analyse_reviews(proven).adjusted_mean


def test_praise_and_complaints_come_with_their_sentences():
    kettle = make_product()
    review_in_a_new_shop(
        kettle,
        Review("I love the handle. The handle is great! The lid is flimsy."),
        Review("It came on Monday. Excellent handle."),
    )

    analysis = analyse_reviews(kettle)

    assert [(aspect.name, aspect.count) for aspect in analysis.praised] == [("handle", 2)]
    assert [aspect.sentences for aspect in analysis.criticised] == [["The lid is flimsy."]]
    assert analysis.mean is None


def test_another_language_is_listed_but_not_judged():
    kettle = make_product()
    review_in_a_new_shop(kettle, Review("Das Design ist super, aber der Deckel klemmt.", 3))

    analysis = analyse_reviews(kettle)

    assert (analysis.count, analysis.unjudged, analysis.praised) == (1, 1, [])


def test_wishes_lukewarm_words_and_praise_against_the_stars_are_not_praise():
    phone = make_product()
    review_in_a_new_shop(
        phone,
        Review("I wish the screen was better"),
        Review("I wanted to love the design, but it is ugly"),
        Review("okay for the price, nothing special", 3),
        Review("Great battery. Lasts a whole ten minutes.", 1),
        Review("Excellent sound, but the case is terrible.", 3),
    )

    analysis = analyse_reviews(phone)

    assert [aspect.sentences for aspect in analysis.praised] == [["Excellent sound…"]]
    assert [aspect.sentences for aspect in analysis.criticised] == [["…the case is terrible."]]


def test_another_language_is_judged_once_the_sites_reviews_have_taught_it():
    taught = [
        Review(f"Der {part} ist {verdict} und das seit {weeks} Wochen.", stars)
        for part in ("Griff", "Klang", "Preis")
        for verdict, stars in (
            ("sehr gut", 5),
            ("prima", 4),
            ("nicht gut", 2),
            ("leider kaputt", 1),
        )
        for weeks in range(8)
    ]
    review_in_a_new_shop(make_product(), *taught)
    kettle = make_product()
    review_in_a_new_shop(
        kettle,
        Review("Der Deckel ist leider kaputt, aber der Griff ist blau.", 2),
        Review("Das Design ist prima.", 5),
        Review("Der Preis ist prima.", 1),
    )
    assert analyse_reviews(kettle).unjudged == 3

    learn_from_reviews()
    analysis = analyse_reviews(kettle)

    assert [(a.name, a.sentences) for a in analysis.criticised] == [
        ("lid", ["Der Deckel ist leider kaputt…"])
    ]
    assert [aspect.name for aspect in analysis.praised] == ["design"]


def test_the_page_explains_two_ratings_that_differ(client):
    kettle = make_product()
    make_offer(kettle, rating=4.6, review_count=120)
    review_in_a_new_shop(kettle, Review("It leaks.", 2))

    assert "The 4.6 at the top of this page" in client.get(kettle.get_absolute_url()).text
