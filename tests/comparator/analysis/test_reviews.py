import pytest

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
