"""Storing a product's reviews, from its own page or from pages of their own."""

from django.db.models import Avg, Count

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings, record_reviews
from comparator.shops.models import Shop
from extraction.values import Reading, Review

MAX_REVIEWED_VARIANTS = 20  # a page's reviews are copied to each


def store_reviews(shop: Shop, offers: list[Offer], reviews: list[Review]) -> None:
    """A product that states no rating gets the mean of its reviews, once we have them all."""
    if not (reviews and offers):
        return
    record_reviews(shop, {offer.key: reviews for offer in offers[:MAX_REVIEWED_VARIANTS]})
    if offers[0].rating is None:
        stored = offers[0].reviews.aggregate(count=Count("rating"), mean=Avg("rating"))
        if stored["count"] and stored["count"] == offers[0].review_count:
            mean = Reading(rating=round(stored["mean"], 2))
            record_readings(shop, {offer.key: mean for offer in offers}, Origin.LISTING)
