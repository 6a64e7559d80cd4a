from decimal import Decimal

from comparator.catalogue.models import Offer, ProductSummary
from comparator.catalogue.recording import Origin, record_readings
from comparator.catalogue.settling import settle
from extraction.values import Reading
from tests.comparator.zone.reading import tree

KETTLE = "Norvik KT2040 kettle"


def reading(name=KETTLE, price="30", **fields):
    fields.setdefault("currency", "EUR")
    return Reading(name=name, price=None if price is None else Decimal(price), **fields)


def see(shop, name=KETTLE, price="30", key=None, origin=Origin.PAGE, now=None, **fields):
    """Record one reading, settle, and give the offer as stored."""
    key = key or name
    recorded = record_readings(shop, {key: reading(name, price, **fields)}, origin, now)
    settle()
    return Offer.objects.get(pk=recorded.offers[key].pk)


def stock(shop, names, **fields):
    record_readings(shop, {name: reading(name, **fields) for name in names}, Origin.FEED)
    settle()


def product_of(offer):
    return Offer.objects.get(pk=offer.pk).product


def summary_of(offer):
    return ProductSummary.objects.get(product__offers=offer)


def history(offer):
    return [row.price for row in offer.observations.counted().order_by("observed_at", "pk")]


def press(client, page, label, **typed):
    """Send the form of the button with this label, as the page has it."""
    [button] = tree(page).xpath("//button[normalize-space()=$label]", label=label)[:1]
    form = next(button.iterancestors("form"))
    fields = dict(form.form_values()) | {button.get("name", "button"): ""} | typed
    return client.post(form.action, fields, follow=True)
