"""Collecting a product's reviews, from its own page or from pages of their own."""

import math

from django.db.models import Avg, Count

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings, record_reviews
from comparator.visits.frontier import Frontier
from comparator.visits.models import Address
from comparator.visits.models.addresses import key_of
from comparator.visits.templates import Templates
from crawling.links import Lead, Role, find_leads
from crawling.reviews import review_addresses
from extraction.page import Page
from extraction.values import Reading, Review
from extraction.wrappers.lists import read_reviews


def collect_reviews(
    row: Address, page: Page, before: Offer | None, templates: Templates, frontier: Frontier | None
) -> None:
    """Store the reviews on a product's page and queue the rest, unless there are no new ones."""
    offer = row.offer
    if offer is None or offer.review_count == 0:
        return
    is_same_count = before and offer.review_count and before.review_count == offer.review_count
    if is_same_count and offer.reviews.exists():
        return
    elsewhere = review_addresses(page) if offer.review_count or offer.rating else []
    # Learning a list is dear, so a template is kept only where the reviews must be on this page.
    must_be_here = offer.review_count and not elsewhere
    reviews = templates.read_reviews(page) if must_be_here else read_reviews(page)
    store_reviews(offer, reviews)
    if frontier and len(reviews) < (offer.review_count or math.inf):
        _queue([Lead(url, Role.REVIEWS, row.depth) for url in elsewhere], offer, frontier)


def queue_next_reviews(row: Address, page: Page, offer: Offer, frontier: Frontier) -> None:
    leads = find_leads(page, row.depth, may_paginate=True, was_fruitful=True)
    following = [Lead(one.url, Role.REVIEWS, row.depth) for one in leads if one.depth == row.depth]
    _queue(following, offer, frontier)


def store_reviews(offer: Offer, reviews: list[Review]) -> None:
    """A product that states no rating gets the mean of its reviews, once we have them all."""
    if not reviews:
        return
    record_reviews(offer.shop, {offer.key: reviews})
    if offer.rating is None:
        stored = offer.reviews.aggregate(count=Count("rating"), mean=Avg("rating"))
        if stored["count"] and stored["count"] == offer.review_count:
            mean = Reading(rating=round(stored["mean"], 2))
            record_readings(offer.shop, {offer.key: mean}, Origin.LISTING)


def _queue(leads: list[Lead], offer: Offer, frontier: Frontier) -> None:
    if leads:
        frontier.add(leads)
        keys = [key_of(lead.url) for lead in leads]
        rows = Address.objects.filter(shop=offer.shop_id, key__in=keys, reviews_of=None)
        rows.update(reviews_of=offer)
