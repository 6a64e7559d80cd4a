"""Running a discovery, and registering the shops that it suggests."""

from contextlib import ExitStack
from urllib.parse import urlsplit

from comparator.catalogue.cleaning import clean_text
from comparator.shops.models import Shop
from comparator.shops.registering import register_shop, shops_on_site
from comparator.tracking.models import Discovery, Suggestion
from crawling.addresses import origin_of
from crawling.discovery import Look, discover
from crawling.fetcher import Reply
from crawling.roaming import Roamer


def run_discovery(job: Discovery) -> None:
    job.suggestions.all().delete()  # from an attempt whose worker stopped
    looks: list[Look] = []
    with ExitStack() as stack:
        roamers: dict[str | None, Roamer] = {}

        def fetch(url: str) -> Reply:
            private = origin_of(url) if _may_be_private(job, url) else None
            if private not in roamers:
                roamers[private] = stack.enter_context(Roamer(job.delay, private))
            return roamers[private].fetch(url)

        for look in discover(job.url, fetch, job.max_pages):
            looks.append(look)
            job.renew()
            if look.evidence:
                described = {"title": clean_text(look.title, 200), "evidence": look.evidence}
                job.suggestions.get_or_create(url=f"{origin_of(look.url)}/", defaults=described)
    failure = looks[0].failure
    job.finish(failure or _summary(looks, job.suggestions.count()), failed=bool(failure))


def registered_shop(suggestion: Suggestion) -> Shop | None:
    return next(iter(shops_on_site(suggestion.url)), None)


def register_suggestion(suggestion: Suggestion) -> Shop:
    """Raises ValidationError if the address cannot be a shop's."""
    private = _may_be_private(suggestion.discovery, suggestion.url)
    return registered_shop(suggestion) or register_shop(suggestion.url, allow_private=private)[0]


def _may_be_private(job: Discovery, url: str) -> bool:
    return job.allow_private and urlsplit(url).hostname == urlsplit(job.url).hostname


def _summary(looks: list[Look], shops: int) -> str:
    unread = [look.failure for look in looks if look.failure]
    read = len(looks) - len(unread)
    summary = f"Shops found: {shops}. Pages read: {read}. Harvest ratio: {shops / read:.0%}."
    return f"{summary} Not read: {len(unread)}. The first: {unread[0]}" if unread else summary
