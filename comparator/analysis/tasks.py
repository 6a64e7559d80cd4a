import time
from datetime import timedelta

from comparator.analysis.review_judges import learn_from_reviews
from comparator.analysis.search.entries import rewrite_outdated_entries
from comparator.analysis.tallies import tally_waiting_changes
from comparator.celery import every
from comparator.core.locks import exclusive

TALLY_ROUNDS = 30
TALLY_PAUSE_SECONDS = 1


@every(timedelta(seconds=2))
def tally_changes() -> None:
    """Keeps the lock while changes keep coming, so that pages leave a crawl's to the worker."""
    with exclusive("tallies", wait=False) as is_ours:
        for _ in range(TALLY_ROUNDS):
            if not (is_ours and tally_waiting_changes()):
                break
            time.sleep(TALLY_PAUSE_SECONDS)


@every(timedelta(seconds=30))
def rewrite_search_entries() -> None:
    with exclusive("search-entries", wait=False) as is_ours:
        if is_ours:
            rewrite_outdated_entries()


@every(timedelta(hours=1))
def learn_review_judges() -> None:
    with exclusive("review-judges", wait=False) as is_ours:
        if is_ours:
            learn_from_reviews()
