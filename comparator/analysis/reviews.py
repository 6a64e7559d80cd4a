"""What the reviews of a product, from all its shops, add up to."""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from django.db.models import F

from comparator.analysis.review_judges import current_judges
from comparator.catalogue.loading import shops_by_id
from comparator.catalogue.models import Product, Review
from comparator.shops.models import Shop
from extraction.opinions import Sentiment
from extraction.opinions.aspects import Opinion
from extraction.opinions.reviews import judge_review

MAX_REVIEWS = 300  # the newest
MAX_ASPECTS = 6
MAX_QUOTES = 3
# The adjusted mean starts from this many imagined middling reviews, so one rave is not a 5.0.
PRIOR_REVIEWS, PRIOR_RATING = 3, 3.5

_judge_review = lru_cache(maxsize=5000)(judge_review)


@dataclass(frozen=True)
class JudgedReview:
    text: str
    rating: float | None
    date: datetime.date | None
    shop: Shop
    sentiment: Sentiment | None  # None for a language that we cannot judge
    opinions: list[Opinion]


@dataclass(frozen=True)
class Aspect:
    name: str
    count: int  # of reviews
    sentences: list[str]


@dataclass(frozen=True)
class ReviewAnalysis:
    reviews: list[JudgedReview]
    count: int
    distribution: dict[int, int]  # reviews by stars, from 5 down to 1
    mean: float | None
    adjusted_mean: float | None
    sentiments: dict[str, int]
    unjudged: int
    praised: list[Aspect]
    criticised: list[Aspect]


def analyse_reviews(product: Product) -> ReviewAnalysis:
    reviews = _judged_reviews(product)
    ratings = [review.rating for review in reviews if review.rating is not None]
    stars = Counter(min(5, max(1, int(rating + 0.5))) for rating in ratings)
    sentiments = Counter(review.sentiment for review in reviews)
    opinions = [opinion for review in reviews for opinion in review.opinions]
    return ReviewAnalysis(
        reviews=reviews,
        count=len(reviews),
        distribution={count: stars[count] for count in range(5, 0, -1)},
        mean=fmean(ratings) if ratings else None,
        adjusted_mean=fmean(ratings + [PRIOR_RATING] * PRIOR_REVIEWS) if ratings else None,
        sentiments={sentiment.value: sentiments[sentiment] for sentiment in Sentiment},
        unjudged=sentiments[None],
        praised=_aspects(opinions, Sentiment.POSITIVE),
        criticised=_aspects(opinions, Sentiment.NEGATIVE),
    )


def _judged_reviews(product: Product) -> list[JudgedReview]:
    """The newest first, and a text that several shops show only once."""
    stored = Review.objects.filter(offer__product=product)
    newest = stored.order_by(F("date").desc(nulls_last=True), "-pk")[:MAX_REVIEWS]
    found = list(newest.values_list("fingerprint", "text", "rating", "date", "offer__shop"))
    shops = shops_by_id({shop_id for *_, shop_id in found})
    judges = current_judges()
    distinct: dict[str, JudgedReview] = {}
    for fingerprint, text, rating, date, shop_id in found:
        if fingerprint not in distinct and shop_id in shops:
            verdict = _judge_review(text, rating, judges)
            distinct[fingerprint] = JudgedReview(
                text, rating, date, shops[shop_id], verdict.sentiment, verdict.opinions
            )
    return list(distinct.values())


def _aspects(opinions: list[Opinion], wanted: Sentiment) -> list[Aspect]:
    quotes = defaultdict(list)
    for aspect, sentiment, quote in opinions:
        if sentiment == wanted:
            quotes[aspect].append(quote)
    commonest = sorted(quotes, key=lambda name: (-len(quotes[name]), name))[:MAX_ASPECTS]
    return [
        Aspect(name, len(quotes[name]), list(dict.fromkeys(quotes[name]))[:MAX_QUOTES])
        for name in commonest
    ]
