"""Keeping the judges that are learned from the site's own reviews."""

from dataclasses import asdict
from functools import lru_cache

from django.db import transaction

from comparator.analysis.models import Change, ReviewJudges
from comparator.catalogue.models import Review
from extraction.opinions import is_english
from extraction.opinions.learned import LearnedJudge, learn_judge
from extraction.opinions.reviews import LearnedJudges

MOST_REVIEWS = 10_000  # the newest
LEARNED_CHARACTERS = 600  # of each
LEAST_GROWTH = 1.1

_UNTAUGHT = LearnedJudges(LearnedJudge({}, {}), LearnedJudge({}, {}))


def current_judges() -> LearnedJudges:
    latest = ReviewJudges.objects.order_by("pk").values_list("pk", "reviews").last()
    return _stored_judges(*latest) if latest else _UNTAUGHT


def learn_from_reviews() -> None:
    """Learn again once there are a tenth more rated reviews than last time."""
    rated = Review.objects.filter(rating__isnull=False)
    count = rated.count()
    if not count or ReviewJudges.objects.filter(reviews__gt=count / LEAST_GROWTH).exists():
        return
    newest = rated.order_by("-pk").values_list("text", "rating")[:MOST_REVIEWS]
    by_language: dict[bool, dict[str, float]] = {True: {}, False: {}}
    for text, stars in newest:
        by_language[is_english(text)][text[:LEARNED_CHARACTERS]] = stars or 0
    english, others = (asdict(learn_judge(by_language[key].items())) for key in (True, False))
    with transaction.atomic():
        stored = ReviewJudges.objects.create(reviews=count, english=english, others=others)
        ReviewJudges.objects.filter(pk__lt=stored.pk).delete()
        Change.objects.create(product_ids=[])


@lru_cache(maxsize=1)
def _stored_judges(pk: int, reviews: int) -> LearnedJudges:
    row = ReviewJudges.objects.filter(pk=pk, reviews=reviews).first()
    return (
        LearnedJudges(LearnedJudge(**row.english), LearnedJudge(**row.others)) if row else _UNTAUGHT
    )
