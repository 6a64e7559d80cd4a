"""Large amounts of work are written in parts, between which others may write."""

from types import SimpleNamespace

import pytest

from comparator.catalogue import locking, settling
from comparator.catalogue.curating import merge_products
from comparator.catalogue.models import Offer, PendingOffer, Product, ProductSummary
from comparator.catalogue.products import neighbours, plans, rematching
from comparator.catalogue.products.assigning import assign_products
from comparator.catalogue.recording import Origin, record_readings
from comparator.catalogue.settling import settle
from tests.comparator.catalogue.helpers import KETTLE, product_of, reading, see, stock

LAMPS = [f"Ostra LM{number}70 lamp" for number in range(1, 6)]


def record(shop, *names):
    recorded = record_readings(shop, {name: reading(name) for name in names}, Origin.FEED)
    return [offer.pk for offer in recorded.offers.values()]


@pytest.fixture
def matches(monkeypatch):
    """Matches among neighbours. Lists each call's names, and runs `meanwhile` in the first."""

    def watch(meanwhile):
        calls, match = [], neighbours.match

        def watched(records, *arguments):
            calls.append([record.name for record in records])
            if len(calls) == 1:
                meanwhile()
            return match(records, *arguments)

        monkeypatch.setattr(neighbours, "match", watched)
        return calls

    monkeypatch.setattr(rematching, "MOST_AT_ONCE", 0)
    return watch


def test_only_offers_that_got_a_neighbour_meanwhile_are_matched_again(shop, rival, matches):
    ours, theirs = record(shop, KETTLE, "Garden hose reel"), record(rival, KETTLE)
    calls = matches(lambda: assign_products(theirs))

    assign_products(ours)

    assert calls == [[KETTLE, "Garden hose reel"], [KETTLE], [KETTLE]]
    assert len({offer.product_id for offer in Offer.objects.filter(name=KETTLE)}) == 1
    assert Product.objects.count() == 2


def test_a_merge_between_two_parts_is_kept_and_the_rest_still_matched(shop, rival, monkeypatch):
    stock(shop, LAMPS)
    boiler = see(shop, "Water boiler")
    last = shop.offers.get(name=LAMPS[-1])

    def merging_after_the_first(parts):
        yield next(parts := iter(parts))
        merge_products(boiler.product, [last.product])
        yield from parts

    monkeypatch.setattr(plans, "GROUPS_AT_ONCE", 2)
    monkeypatch.setattr(rematching, "with_pauses", merging_after_the_first)

    stock(rival, LAMPS)

    assert product_of(last) == product_of(boiler) == rival.offers.get(name=LAMPS[-1]).product
    assert list(ProductSummary.objects.values_list("shop_count", flat=True)) == [2] * 5


def test_progress_counts_down_as_products_appear(shop, monkeypatch):
    monkeypatch.setattr(settling, "BATCH_SIZE", 2)
    record(shop, *LAMPS)
    seen = []

    settle(on_progress=lambda text: seen.append((text, ProductSummary.objects.count())))

    assert seen[0] == ("Matching 5 offers.", 0)
    assert len(seen) == 4 and not PendingOffer.objects.exists()
    assert all(text.endswith(f": {5 - shown}.") for text, shown in seen[1:])


def test_quick_steps_share_a_pause_and_a_slow_one_gets_its_own(monkeypatch):
    clock, paused_at = [0.0], []
    monkeypatch.setattr(locking, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(locking, "SECONDS_BETWEEN_PAUSES", 3)
    monkeypatch.setattr(locking, "let_others_write", lambda: paused_at.append(clock[0]))

    for seconds in locking.with_pauses([1, 1, 1, 5, 1]):
        clock[0] += seconds

    assert paused_at == [3, 8]
