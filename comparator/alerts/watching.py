"""Keeping watch lists, and raising alerts when their products change."""

from collections.abc import Iterable
from dataclasses import asdict
from decimal import Decimal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from comparator.alerts.events import Memory, Wishes, next_event
from comparator.alerts.models import Alert, Channel, Delivery, Watch
from comparator.catalogue.loading import colour_key
from comparator.catalogue.models import Product, ProductSummary
from comparator.catalogue.ranking import rank_product
from comparator.catalogue.rates import current_rates, site_currency
from comparator.catalogue.trust import without_doubtful_winners

MAX_WATCHES = 500


def usable_channels(user: User) -> QuerySet[Channel]:
    return Channel.objects.all() if user.is_staff else Channel.objects.filter(is_shared=True)


def target_today(watch: Watch) -> Decimal | None:
    """In the site's currency, which may have changed since the target was set."""
    return watch.target_price and current_rates().convert(watch.target_price, watch.currency)


@transaction.atomic
def watch_product(
    user: User,
    product: Product,
    *,
    target_price: Decimal | None = None,
    drop_percent: int | None = None,
    back_in_stock: bool = False,
    channels: Iterable[Channel] = (),
    colour: str = "",
) -> Watch:
    """Add the product to the user's watch list, or change what they want to hear of it."""
    watch, is_new = Watch.objects.select_for_update().get_or_create(
        user=user, product=product.final, colour=colour_key(colour)
    )
    if is_new and user.watches.count() > MAX_WATCHES:
        raise ValidationError(_("A watch list holds at most %d products.") % MAX_WATCHES)
    if (target_price, site_currency()) != (watch.target_price, watch.currency):
        watch.target_price, watch.currency = target_price, site_currency()
        watch.is_target_met = False
    watch.drop_percent, watch.back_in_stock = drop_percent, back_in_stock
    watch.clean_fields(exclude=["seen_summary_at", "high_price", "chosen"])
    watch.channels.set(channels)
    _check(watch)
    return watch


def check_watches() -> None:
    _follow_merges()
    summarised_at = F("product__summary__updated_at")
    changed = Watch.objects.filter(product__summary__isnull=False).filter(
        Q(seen_summary_at=None) | ~Q(seen_summary_at=summarised_at)
    )
    for watch_id in list(changed.values_list("pk", flat=True)):
        with transaction.atomic():
            if watch := Watch.objects.select_for_update().filter(pk=watch_id).first():
                _check(watch)


def rearm_if_unheard(alert: Alert) -> None:
    """An alert that was withdrawn everywhere told nobody, so its event is still news."""
    is_heard = alert.deliveries.exclude(state=Delivery.State.WITHDRAWN).exists()
    if is_heard or alert.watch.alerts.filter(pk__gt=alert.pk).exists():
        return
    watch = Watch.objects.filter(pk=alert.watch_id)
    if alert.kind == Alert.Kind.TARGET:
        watch.update(is_target_met=False, seen_summary_at=None)
    elif alert.kind == Alert.Kind.BACK_IN_STOCK:
        watch.update(was_sold_out=True, seen_summary_at=None)


def _follow_merges() -> None:
    """Into a merge, and back out of one that was undone."""
    is_undone = Q(chosen__isnull=False) & ~Q(chosen__merged_into=F("product"))
    for watch in list(Watch.objects.filter(Q(product__merged_into__isnull=False) | is_undone)):
        chosen = watch.chosen or watch.product
        final = chosen.final
        # Someone who watched both halves keeps both watches, in case the merge is undone.
        if not Watch.objects.filter(
            user=watch.user_id, product=final, colour=watch.colour
        ).exists():
            moved = {"product": final, "high_price": None, "seen_summary_at": None}
            moved["chosen"] = None if final == chosen else chosen
            Watch.objects.filter(pk=watch.pk).update(**moved)


def _check(watch: Watch) -> None:
    """The watch's row must be locked, so that two workers cannot both raise one event."""
    summaries = ProductSummary.objects.filter(pk=watch.product_id)
    watch.seen_summary_at = summaries.values_list("updated_at", flat=True).first()
    ranking = without_doubtful_winners(rank_product(watch.product, watch.colour))
    kind, memory = next_event(
        Wishes(target_today(watch), watch.drop_percent, watch.back_in_stock),
        Memory(watch.high_price, watch.price_basis, watch.is_target_met, watch.was_sold_out),
        ranking,
    )
    for name, value in asdict(memory).items():
        setattr(watch, name, value)
    watch.save()
    if kind and ranking.winner:
        alert = Alert.objects.create(
            watch=watch,
            kind=kind,
            offer=ranking.winner.offer,
            price=ranking.cost(ranking.winner),
            currency=ranking.currency,
            includes_shipping=ranking.includes_shipping,
        )
        channels = usable_channels(watch.user).filter(watch=watch)
        by_email = [None] if watch.user.email else []
        Delivery.objects.bulk_create(
            Delivery(alert=alert, channel=channel) for channel in [*by_email, *channels]
        )
