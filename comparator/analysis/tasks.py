from datetime import timedelta

from comparator.analysis.review_judges import learn_from_reviews
from comparator.analysis.search.entries import rewrite_outdated_entries
from comparator.analysis.tallies import tally_waiting_changes
from comparator.celery import every
from comparator.core.locks import exclusive


@every(timedelta(seconds=20))
def tally_changes() -> None:
    # A long backlog must not tie up one more thread at every tick.
    with exclusive("tallies", wait=False) as is_ours:
        if is_ours:
            tally_waiting_changes()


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
