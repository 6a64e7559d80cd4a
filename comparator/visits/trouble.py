"""Blocks, errors and outages: when to try again, when to pause, and when to give up."""

from comparator.visits.due import has_seen_offers
from comparator.visits.known import Known
from comparator.visits.models import QueueEntry, Visit
from comparator.visits.run import Run
from crawling.failures import Cause, FetchError
from crawling.fetcher import Reply
from crawling.links import Role

MAX_ATTEMPTS = 3
MAX_BLOCKS_IN_A_ROW = 3
MAX_FAILURES_IN_A_ROW = 5
MAX_BARREN_PAGES = 15


class Interrupted(Exception):
    """The visit cannot go on, for now or for good. The message is for the admin."""

    def __init__(self, status: Visit.Status, message: str) -> None:
        super().__init__(message)
        self.status = status


def note_block(run: Run, entry: QueueEntry, reply: Reply) -> None:
    """One refusal may be a private page; several in a row are the shop's answer to us."""
    visit = run.visit
    visit.blocks_in_a_row += 1
    run.frontier.fail(entry, "blocked", f"A block page or refusal ({reply.status_text}).")
    is_all = run.frontier.next() is None and not visit.pages_read
    is_by_the_way = Role(entry.role).is_guess and visit.offers_found > 0
    limit = MAX_BLOCKS_IN_A_ROW * (3 if is_by_the_way else 1)
    if entry.role == Role.START or is_all or visit.blocks_in_a_row >= limit:
        raise Interrupted(
            Visit.Status.BLOCKED,
            f"The shop blocked the crawler: {reply.url} answered with a block page"
            f" ({reply.status_text}). No offer was changed by it. Ask the shop for a feed,"
            " or to admit the crawler.",
        )


def stop_if_closed(run: Run, known: Known) -> None:
    """A notice on every page, in words that we do not know, is an outage all the same."""
    visit = run.visit
    is_barren = visit.pages_read >= MAX_BARREN_PAGES and not visit.offers_found
    if is_barren and known.offers and not has_seen_offers(visit):
        message = "The shop's product pages show no offers now. It may be closed for a while."
        raise Interrupted(Visit.Status.FAILED, f"{message} Its offers are kept.")


def fail(run: Run, entry: QueueEntry, error: FetchError) -> None:
    if error.cause == Cause.PAUSED:
        raise Interrupted(Visit.Status.PAUSED, str(error))
    if error.cause == Cause.PASSWORD and not Role(entry.role).is_guess:
        raise Interrupted(Visit.Status.BLOCKED, f"{error} No offer was changed by it.")
    if error.may_pass and entry.role == Role.START:
        _count_failure(run.visit, error, MAX_ATTEMPTS, Visit.Status.FAILED)
    elif error.may_pass and entry.attempts + 1 < MAX_ATTEMPTS:
        run.frontier.retry_later(entry)
        if not entry.attempts:  # a few broken pages, retried at the end, are no outage
            _count_failure(run.visit, error, MAX_FAILURES_IN_A_ROW, Visit.Status.PAUSED)
    elif entry.role == Role.START:
        advice = " Register that address instead." if error.cause == Cause.OUTSIDE else ""
        moved = "The start page redirects: " if advice else ""
        raise Interrupted(Visit.Status.FAILED, f"{moved}{error}{advice}")
    elif error.cause in (Cause.OUTSIDE, Cause.ACTION, Cause.PASSWORD, Cause.ROBOTS):
        run.held.yields.note_waste(entry.pattern)
        run.frontier.skip(entry, error.cause.value)
    else:
        run.held.yields.note_waste(entry.pattern)
        run.frontier.fail(entry, error.cause.value, str(error))


def fail_without_robots(run: Run, error: FetchError) -> None:
    if error.cause == Cause.PAUSED:
        raise Interrupted(Visit.Status.PAUSED, str(error))
    _count_failure(run.visit, error, MAX_ATTEMPTS if error.may_pass else 1, Visit.Status.FAILED)


def _count_failure(visit: Visit, error: FetchError, limit: int, status: Visit.Status) -> None:
    visit.failures_in_a_row += 1
    if visit.failures_in_a_row >= limit:
        raise Interrupted(status, str(error))
