"""Random sequences of readings and admin's actions, checked against what the test itself saw."""

import random
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from comparator.catalogue import corrections
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Offer, ProductSummary
from comparator.catalogue.ranking import rank_product
from comparator.catalogue.recording import Origin, mark_missing, mark_seen, record_readings
from extraction.values import Evidence, Reading
from tests.factories import make_offer, make_product

PRICES = [Price(Decimal(amount), "EUR") for amount in (3, 15, 60, 140, 150, 1500)]
PRICES.append(Price(Decimal(150), "SEK"))
STEPS = 40


class Story:
    """One offer, with all that was said about it."""

    def __init__(self, product, dice):
        self.offer, self.dice = make_offer(product, None, currency=""), dice
        self.origins = defaultdict(set)
        self.backed_by_admin, self.plausible = set(), set()
        self.last_read = dice.choice(PRICES)

    def read(self, now, rivals):
        offer, dice = self.offer, self.dice
        price = self.last_read = dice.choice([self.last_read, dice.choice(PRICES)])
        origin = dice.choice([Origin.PAGE, Origin.PAGE, Origin.FEED, Origin.LISTING])
        evidence = Evidence(dice.choice(["text", "json-ld", "trinity"]), str(price))
        reading = Reading(price=price.amount, currency=price.currency, sources={"price": evidence})
        reading.disputed = origin == Origin.PAGE and dice.random() < 0.2
        self.origins[price].add(origin)
        # Where the last price was itself a fraction of the rivals', they are the measure.
        measures = [Price.of(offer), *(rivals if offer.rival_price else [])]
        if not reading.disputed and any(m is None or are_close(price, m) for m in measures):
            self.plausible.add(price)
        record_readings(offer.shop, {offer.key: reading}, origin, now)

    def fail(self, now, rivals):
        shop, key = self.offer.shop, self.offer.key
        match self.dice.randrange(3):
            case 0:
                record_readings(shop, {key: Reading(name="Kettle")}, Origin.PAGE, now)
            case 1:
                mark_missing(shop, [key])
            case 2:
                mark_seen(shop, [key], now)

    def rule(self, now, rivals):
        rows = list(self.offer.observations.order_by("pk"))
        if not rows:
            return
        row, typed = self.dice.choice([rows[-1], self.dice.choice(rows)]), self.dice.choice(PRICES)
        with suppress(ValidationError), transaction.atomic():
            match self.dice.randrange(4):
                case 0:
                    corrections.confirm_price(row)
                    self.backed_by_admin.add(Price.of(row))
                case 1:
                    corrections.correct_price(row, typed.amount, typed.currency)
                    self.backed_by_admin.add(typed)
                case 2:
                    corrections.strike_price(row)
                case 3:
                    corrections.restore_price(row)


def in_euros(price):
    return price.amount if price.currency == "EUR" else price.amount / 11


def are_close(one, other):
    return Decimal(1) / 3 < in_euros(one) / in_euros(other) < 3


@pytest.mark.parametrize("seed", [7, 17, 21, 23])
def test_no_price_ranks_without_evidence_an_admin_or_being_plausible(db, settings, seed):
    settings.COMPARATOR_CURRENCY = "EUR"
    dice, product = random.Random(seed), make_product()
    stories = [Story(product, dice) for _ in range(2 + seed % 2)]
    ever_ranked = 0
    for step in range(STEPS):
        story = dice.choice(stories)
        rivals = [Price.of(s.offer) for s in stories if s is not story and s.offer.price]
        [act] = dice.choices([story.read, story.fail, story.rule], [7, 1, 2])
        act(timezone.now() - timedelta(hours=STEPS - step), rivals)
        for each in stories:
            each.offer = Offer.objects.get(pk=each.offer.pk)

        ranking = rank_product(product)
        assert ProductSummary.objects.get().price == (ranking.winner and ranking.winner.price)
        for priced in ranking.ranked:
            [own] = (each for each in stories if each.offer == priced.offer)
            price, others = Price.of(priced.offer), [p for p in ranking.ranked if p is not priced]
            is_supported = len(own.origins[price]) > 1 or price in own.backed_by_admin
            is_fraction = others and all(priced.price * 5 <= other.price for other in others)
            assert is_supported or (price in own.plausible and not is_fraction), (step, price)
            assert not own.offer.observations.filter(status="held").exists()
            ever_ranked += 1
    assert ever_ranked
