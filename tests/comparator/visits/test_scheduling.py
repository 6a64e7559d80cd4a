from datetime import timedelta

import pytest
from django.utils import timezone

from comparator.alerts.tasks import request_checks_of_watched_products
from comparator.alerts.watching import watch_product
from comparator.catalogue.models import Product
from comparator.catalogue.settling import settle
from comparator.shops.models import Shop
from comparator.visits.batches import run_batch
from comparator.visits.due import urgent_pages
from comparator.visits.holding import ShopBusy, hold_shop
from comparator.visits.models import ShopState, Visit
from comparator.visits.scheduling import (
    request_due_visits,
    request_visit,
    shops_ready_for_a_batch,
    stop_visit,
)
from comparator.visits.tasks import run_visit_batch
from tests.comparator.visits.visiting import register


def kinds_due(**later):
    request_due_visits(timezone.now() + timedelta(**later))
    return [visit.kind for visit in Visit.objects.unfinished()]


def test_a_new_shop_is_due_at_once_and_only_once(site):
    shop = register(site)
    assert kinds_due() == kinds_due() == [Visit.Kind.CRAWL]
    assert shops_ready_for_a_batch(timezone.now()) == [shop.pk]


def test_an_inactive_shop_is_never_due(site):
    register(site, is_active=False)
    assert kinds_due(days=99) == []


def test_a_shop_is_refreshed_at_its_interval_and_crawled_now_and_then(shop):
    assert kinds_due(hours=23) == []
    assert kinds_due(hours=25) == [Visit.Kind.REFRESH]
    stop_visit(shop.visits.first())
    assert kinds_due(days=8) == [Visit.Kind.CRAWL]


def test_a_tracked_product_is_checked_between_visits(site, shop):
    settle()
    Product.objects.filter(offers__name=site.items[0].name).update(is_tracked=True)
    shop.pages.update(read_at=timezone.now() - timedelta(hours=7))
    assert kinds_due(hours=7) == [Visit.Kind.CHECK]
    run_batch(shop)
    assert site.targets == ["/robots.txt", f"/item/{site.items[0].slug}"]


def test_a_held_shop_is_neither_dispatched_nor_run(site):
    shop = register(site)
    request_visit(shop)
    with hold_shop(shop):
        assert shops_ready_for_a_batch(timezone.now()) == []
        with pytest.raises(ShopBusy):
            run_batch(shop)
    assert site.requests == []


def test_another_machines_lease_holds_until_it_runs_out(site):
    shop = register(site)
    until = timezone.now() + timedelta(minutes=1)
    ShopState.objects.create(shop=shop, lease_holder="elsewhere", lease_until=until)
    with pytest.raises(ShopBusy):
        run_batch(shop)
    ShopState.objects.update(lease_until=timezone.now())
    with hold_shop(shop) as held:
        assert held.was_abandoned


def test_a_holder_whose_lease_was_taken_stops(site):
    with pytest.raises(ShopBusy), hold_shop(register(site)) as held:
        ShopState.objects.update(lease_holder="successor")
        held.save()
    assert ShopState.objects.get().lease_holder == "successor"


def test_the_pace_carries_over_from_one_holder_to_the_next(site):
    shop = register(site, delay=0.15)
    for _ in range(2):
        with hold_shop(shop) as held:
            held.fetch(site.url)
    assert site.targets == ["/robots.txt", "/", "/"]
    assert site.requests[-1].at - site.requests[0].at > 0.2


def test_a_move_to_www_outlasts_the_holder(db):
    shop = Shop.objects.create(name="Moved", url="http://shop.example/")
    with hold_shop(shop) as held:
        held.follow_move("https://www.shop.example/")
    with hold_shop(shop) as held:
        assert held.start_url == "https://www.shop.example/"


def test_a_batch_task_that_is_delivered_twice_visits_once(transactional_db, site):
    shop = register(site, depth=0)
    request_visit(shop)
    run_visit_batch(shop.pk)
    run_visit_batch(shop.pk)
    assert shop.visits.get().status == Visit.Status.DONE
    assert site.targets == ["/robots.txt", "/"]


def test_a_product_is_checked_between_visits_only_while_it_is_watched(site, shop, admin_user):
    settle()
    name = site.items[0].name
    watch = watch_product(admin_user, Product.objects.get(offers__name=name), drop_percent=5)
    tomorrow = timezone.now() + timedelta(days=1)
    request_checks_of_watched_products()
    assert [page.offers.get().name for page in urgent_pages(shop, tomorrow)] == [name]
    watch.delete()
    request_checks_of_watched_products()
    assert not urgent_pages(shop, tomorrow)
