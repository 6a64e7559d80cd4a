import threading
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection, transaction
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.test import Client
from django.utils import timezone

from comparator.catalogue.models import Offer, Product, ProductSummary
from comparator.catalogue.summaries import refresh_summaries
from comparator.core.locks import exclusive
from comparator.zone.caching import shared_page
from tests.comparator.zone.reading import text

pytestmark = pytest.mark.django_db


def test_a_second_shopper_gets_the_shared_copy_without_the_firsts_cookies(admin_client, market):
    admin_client.get(market.toaster.get_absolute_url())
    first = admin_client.get(market.kettle.get_absolute_url())
    other = Client()

    second = other.get(market.kettle.get_absolute_url())

    assert (second.content, second.templates) == (first.content, [])
    assert "private" in second["Cache-Control"]
    assert other.get("/for-you/").context["history"].viewed == [market.kettle.pk]


def test_a_price_change_by_a_process_with_another_cache_shows_at_once(client, market, settings):
    assert "€34.00" in text(client.get("/search/"))
    kept = settings.CACHES

    settings.CACHES = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
    Offer.objects.filter(pk=market.best.pk).update(price=Decimal(28))
    refresh_summaries([market.kettle.pk])
    settings.CACHES = kept

    assert "€32.00" in text(client.get("/search/"))


def test_a_cached_winner_does_not_outlive_its_freshness(client, market):
    assert "€34.00" in text(client.get("/search/"))
    long_ago = timezone.now() - timedelta(days=9)
    Offer.objects.filter(pk=market.best.pk).update(price_checked_at=long_ago)
    ProductSummary.objects.update(valid_until=timezone.now())

    assert "€49.00" in text(client.get("/search/"))


@contextmanager
def held_by_another(lock):
    is_held, is_done = threading.Event(), threading.Event()

    def hold():
        with lock():
            is_held.set()
            is_done.wait(10)  # a page that waits this out shows the new winner, and fails the test
        connection.close()

    holder = threading.Thread(target=hold)
    holder.start()
    assert is_held.wait(10)
    try:
        yield
    finally:
        is_done.set()
        holder.join()


@contextmanager
def writing_products():
    with transaction.atomic():
        list(Product.objects.select_for_update())
        yield


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("lock", [writing_products, lambda: exclusive("summaries")])
def test_pages_neither_wait_for_a_lock_nor_show_an_outdated_winner(client, market, lock):
    assert "€34.00" in text(client.get("/search/"))
    long_ago = timezone.now() - timedelta(days=9)
    Offer.objects.filter(pk=market.best.pk).update(price_checked_at=long_ago)
    ProductSummary.objects.filter(pk=market.kettle.pk).update(valid_until=timezone.now())

    with held_by_another(lock):
        listed = client.get("/search/").context["summaries"]
        assert market.kettle.pk not in [summary.pk for summary in listed]
        assert market.toaster.pk in [summary.pk for summary in listed]
        assert client.get(market.kettle.get_absolute_url()).context["analysis"].summary.total == 49

    assert "€49.00" in text(client.get("/search/"))


def test_an_unchanged_page_is_not_sent_again(client, market):
    etag = client.get("/shops/")["ETag"]

    assert client.get("/shops/", headers={"If-None-Match": etag}).status_code == 304


@pytest.mark.parametrize("look", [get_token, lambda request: request.session.get("name")])
def test_a_page_that_looks_at_its_visitor_is_never_shared(rf, client, look):
    rendered = []

    @shared_page
    def view(request):
        rendered.append(look(request))
        return HttpResponse()

    for _ in range(2):
        request = rf.get("/")
        request.session = client.session
        view(request)

    assert len(rendered) == 2
