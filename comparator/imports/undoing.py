"""Noting what an import changes, and taking that back."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db import models
from django.db.models import Max, Q, QuerySet
from django.template.defaultfilters import pluralize

from comparator.catalogue.locking import restructuring, with_pauses
from comparator.catalogue.models import Offer, PendingOffer, PriceObservation
from comparator.catalogue.recording import changing_offers
from comparator.catalogue.rescoping import note_scope_change
from comparator.catalogue.scope import GoodsScope
from comparator.catalogue.shop_jumps import regroup_holds
from comparator.catalogue.summaries import refresh_summaries
from comparator.imports.models import FileImport, ImportStep
from comparator.shops.models import Shop

SEEN_FIELDS = ("last_seen_at", "price_checked_at", "stock_checked_at", "retired_at")
# Matching and admins decide the others, and no import changes them.
_READ_FIELDS = tuple(
    column.attname
    for column in Offer._meta.concrete_fields
    if not (column.primary_key or column.is_relation or column.name == "is_pinned")
)
_MATCHED_BY = {"name", "brand", "gtin", "mpn", "condition", "options", "size"}


class Journal:
    """Writes an import's steps. Without a job, as at a shop's visit, nothing is noted."""

    def __init__(self, job: FileImport | None) -> None:
        self._job = job

    def note_new_shop(self, shop: Shop) -> None:
        if self._job:
            self._job.steps.create(shop=shop, changes={"is_new_shop": True})

    @contextmanager
    def watching(
        self, shop: Shop, which: Q, fields: Sequence[str] = _READ_FIELDS
    ) -> Iterator[None]:
        """One transaction, in which only these fields of these offers change, or new ones come."""
        with changing_offers(shop, []):  # locks the shop
            if self._job is None:
                yield
                return
            before = _values(Offer.objects.filter(which), fields)
            last_offer, last_price = _last_id(Offer), _last_id(PriceObservation)
            held = PriceObservation.objects.held().filter(offer__in=before)
            held_before = list(held.values())
            yield
            after = _values(Offer.objects.filter(pk__in=before), fields)
            created = Offer.objects.filter(pk__gt=last_offer).values_list("pk", "shop")
            changes = {
                "created": [pk for pk, shop_id in created if shop_id == shop.pk],
                "changed": _differences(before, after, fields),
                "held": _as_json(held_before),
                "prices": [last_price, _last_id(PriceObservation)],
            }
            self._job.steps.create(shop=shop, changes=changes)


def _values(offers: QuerySet[Offer], fields: Sequence[str]) -> dict[int, tuple[Any, ...]]:
    return {row[0]: row[1:] for row in offers.values_list("pk", *fields)}


def _last_id(model: type[models.Model]) -> int:
    return model._default_manager.aggregate(last=Max("pk"))["last"] or 0


def _differences(
    before: dict[int, tuple[Any, ...]], after: dict[int, tuple[Any, ...]], fields: Sequence[str]
) -> list[tuple[list[int], dict[str, Any]]]:
    """The former values of what changed, each with the offers that had just those."""
    alike: dict[str, list[int]] = defaultdict(list)
    # Neighbours were mostly read together, and an unchanged feed's differ in nothing else.
    for (was, now), ids in groupby(after, key=lambda pk: (before[pk], after[pk])):
        if former := {f: old for f, old, new in zip(fields, was, now, strict=True) if old != new}:
            alike[json.dumps(former, default=str)] += ids
    return [(ids, json.loads(former)) for former, ids in alike.items()]


def _as_json(value: object) -> Any:
    return json.loads(json.dumps(value, default=str))


def _from_json(model: type[models.Model], values: dict[str, Any]) -> dict[str, Any]:
    fields = {column.attname: column for column in model._meta.concrete_fields}
    return {name: fields[name].to_python(value) for name, value in values.items() if name in fields}


def undo_import(job: FileImport) -> str:
    """Offers that were read or removed since the import stay as they are. Returns a summary."""
    counts = {"deleted": 0, "restored": 0, "kept": 0}
    step_ids = list(job.steps.order_by("-pk").values_list("pk", flat=True))
    for done, step_id in enumerate(with_pauses(step_ids)):
        with restructuring():
            step = ImportStep.objects.select_related("shop").filter(pk=step_id).first()
            if step and job.imported_at:
                _undo_step(step, job.imported_at, counts)
        job.report_progress(f"Undone {100 * (done + 1) // len(step_ids)}%.")
    if job.repeat:
        Shop.objects.filter(feed_url=job.url).update(feed_url="")
    deleted, restored, kept = counts.values()
    summary = f"Undone: {deleted:,} new offer{pluralize(deleted)} deleted, {restored:,} put back."
    return (
        f"{summary} Left alone, because they were read again since: {kept:,}." if kept else summary
    )


def _undo_step(step: ImportStep, imported_at: datetime, counts: dict[str, int]) -> None:
    shop, changes = step.shop, step.changes
    step.delete()
    if changes.get("is_new_shop"):
        if not (shop.url or shop.offers.exists()):
            shop.imports.update(shop=None)
            shop.delete()
        return
    with changing_offers(shop, []):
        listed = {*changes["created"], *(pk for ids, _ in changes["changed"] for pk in ids)}
        as_left = Offer.objects.filter(pk__in=listed, last_seen_at__lte=imported_at)
        products = dict(as_left.exclude(retired_at__gt=imported_at).values_list("pk", "product"))
        created = products.keys() & set(changes["created"])
        _delete(created, {products[pk] for pk in created})
        restored = _restore(shop, changes, products.keys() - created)
        if restored and GoodsScope.of(shop).is_narrowed:
            note_scope_change(Shop.objects.filter(pk=shop.pk))  # it may have narrowed since
        regroup_holds(shop)
        refresh_summaries(filter(None, products.values()))
    counts["deleted"] += len(created)
    counts["restored"] += restored
    counts["kept"] += len(listed) - len(products)


def _delete(offer_ids: set[int], product_ids: set[int | None]) -> None:
    Offer.objects.filter(pk__in=offer_ids).delete()
    # Their products may have been named after them.
    others = Offer.objects.filter(product__in=product_ids - {None}).values_list("pk", flat=True)
    PendingOffer.objects.bulk_create(
        PendingOffer(offer_id=pk, needs_matching=False) for pk in others
    )


def _restore(shop: Shop, changes: dict[str, Any], offer_ids: set[int]) -> int:
    """Returns how many offers get back more than their times of reading."""
    pending = []
    for ids, former in changes["changed"]:
        own = offer_ids.intersection(ids)
        offers = Offer.objects.filter(pk__in=own)
        if "key" in former and shop.offers.filter(key=former["key"]).exists():
            continue  # its successor was read since
        offers.update(**_from_json(Offer, former))
        if former.keys() - set(SEEN_FIELDS[:3]):
            is_other = not _MATCHED_BY.isdisjoint(former)
            pending += [PendingOffer(offer_id=pk, needs_matching=is_other) for pk in own]
    PendingOffer.objects.bulk_create(pending)
    first, last = changes["prices"]
    held = [row for row in changes["held"] if row["offer_id"] in offer_ids]
    replaced = Q(pk__gt=first, pk__lte=last) | Q(pk__in=[row["id"] for row in held])
    PriceObservation.objects.filter(replaced, offer__in=offer_ids).delete()
    PriceObservation.objects.bulk_create(
        PriceObservation(**_from_json(PriceObservation, row)) for row in held
    )
    return len(pending)
