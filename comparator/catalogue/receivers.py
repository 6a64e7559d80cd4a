"""Summaries follow a change to a shop's rules or to a rate, whoever saves it."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, post_save, pre_delete, pre_save
from django.dispatch import receiver

from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import ExchangeRate, Offer
from comparator.catalogue.rates import site_currency
from comparator.catalogue.rescoping import note_scope_change
from comparator.catalogue.summaries import (
    BATCH_SIZE,
    choose_site_currency,
    outdate_summaries,
    refresh_expired_summaries,
)
from comparator.core.models import SiteSettings
from comparator.shops.models import Shop, ShopPage

_RULES = ("currency", "shipping_flat", "free_shipping_from", "tax_rate", "visit_interval")


@receiver(pre_save, sender=Shop)
def _note_changed_rules(instance: Shop, raw: bool, **_: Any) -> None:
    rules = {name: getattr(instance, name) for name in _RULES}
    changed = Shop.objects.filter(pk=instance.pk).exclude(**rules)
    vars(instance)["_rules_changed"] = bool(instance.pk) and not raw and changed.exists()


@receiver(post_save, sender=Shop)
def _follow_rules(instance: Shop, **_: Any) -> None:
    if vars(instance).pop("_rules_changed", False):
        outdate_summaries(instance.offers.all())
        refresh_expired_summaries(limit=BATCH_SIZE)


@receiver(pre_delete, sender=Shop)
def _outdate_deleted_offers(instance: Shop, **_: Any) -> None:
    with restructuring():
        outdate_summaries(instance.offers.all())


@receiver(post_delete, sender=Shop)
def _follow_deletion(**_: Any) -> None:
    refresh_expired_summaries(limit=BATCH_SIZE)


@receiver([post_save, post_delete], sender=ExchangeRate)
def _follow_rate(raw: bool = False, **_: Any) -> None:
    if not raw:
        outdate_summaries(Offer.objects.exclude(currency=site_currency()))
        refresh_expired_summaries(limit=BATCH_SIZE)


@receiver(pre_save, sender=SiteSettings)
def _follow_country(instance: SiteSettings, raw: bool, **_: Any) -> None:
    """Rates that were chosen for another country are unknown until their offers are read again."""
    if raw or instance.country == SiteSettings.load().country:
        return
    stated = Offer.objects.current().exclude(
        shipping=None, free_shipping_from=None, is_undeliverable=False
    )
    printed = stated.filter(sources__shipping__source="text")
    chosen = stated.exclude(pk__in=printed)
    with transaction.atomic():
        outdate_summaries(chosen)
        ShopPage.objects.filter(pk__in=chosen.values("page")).read_again()
        chosen.update(
            shipping=None, free_shipping_from=None, is_undeliverable=False, lacks_price=True
        )


@receiver(pre_save, sender=SiteSettings)
def _note_changed_settings(instance: SiteSettings, raw: bool, **_: Any) -> None:
    stored, names = SiteSettings.load(), ("currency", "wanted_words", "unwanted_words")
    changed = {name for name in names if getattr(stored, name) != getattr(instance, name)}
    vars(instance)["_changed"] = set() if raw else changed


@receiver(post_save, sender=SiteSettings)
def _follow_settings(instance: SiteSettings, **_: Any) -> None:
    changed = vars(instance).pop("_changed")
    if "currency" in changed:
        choose_site_currency()
    if changed - {"currency"}:
        note_scope_change(Shop.objects.all())
