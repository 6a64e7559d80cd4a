"""Counting people's clicks and empty searches. Nothing about the visitor is kept."""

import logging
from datetime import timedelta
from typing import Any

from crawleruseragents import is_crawler
from django.db import DatabaseError, transaction
from django.db.models import F, Manager
from django.http import HttpRequest
from django.utils import timezone

from comparator.catalogue.cleaning import clean_text
from comparator.catalogue.models import Offer
from comparator.income.models import MAX_QUERY_LENGTH, ClickCount, EmptySearchCount

MAX_QUERIES_PER_DAY = 1000
SEARCHES_KEPT_FOR = timedelta(days=90)
MAX_AGENT_LENGTH = 400

logger = logging.getLogger(__name__)


def count_click(request: HttpRequest, offer: Offer, is_paid: bool) -> None:
    if _is_from_a_person(request):
        _add_one(ClickCount.objects, offer=offer, is_paid=is_paid)


def count_empty_search(request: HttpRequest, typed: str) -> None:
    query = clean_text(typed.lower(), MAX_QUERY_LENGTH)
    may_be_personal = "@" in query
    if query and not may_be_personal and _is_from_a_person(request):
        today = EmptySearchCount.objects.filter(day=timezone.localdate())
        if today.filter(query=query).exists() or today.count() < MAX_QUERIES_PER_DAY:
            _add_one(EmptySearchCount.objects, query=query)


def forget_old_searches() -> None:
    EmptySearchCount.objects.filter(day__lt=timezone.localdate() - SEARCHES_KEPT_FOR).delete()


def _is_from_a_person(request: HttpRequest) -> bool:
    """Not from a robot, a link checker, or a browser that loads a link in advance."""
    headers = request.headers
    agent = headers.get("User-Agent", "")[:MAX_AGENT_LENGTH]
    is_prefetch = "Sec-Purpose" in headers or "Purpose" in headers
    is_browser = agent.startswith(("Mozilla/", "Opera/")) and not is_crawler(agent)
    return request.method == "GET" and is_browser and not is_prefetch


def _add_one(counts: Manager[Any], **key: Any) -> None:
    try:
        with transaction.atomic():
            row, _ = counts.get_or_create(day=timezone.localdate(), **key)
            counts.filter(pk=row.pk).update(count=F("count") + 1)
    except DatabaseError as error:  # the shopper must still get to the shop
        logger.warning("A click or search was not counted: %s", error)
