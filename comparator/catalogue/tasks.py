from datetime import timedelta

from comparator.catalogue import ecb
from comparator.catalogue.categories.placing import place_uncategorised
from comparator.catalogue.corrections import accept_answered_jumps
from comparator.catalogue.locking import let_others_write
from comparator.catalogue.products.index import catch_up_index
from comparator.catalogue.recording import changing_offers
from comparator.catalogue.rematch import run_asked_rematch
from comparator.catalogue.rescoping import apply_changed_scopes
from comparator.catalogue.settling import settle
from comparator.catalogue.shop_jumps import regroup_holds, shops_to_regroup
from comparator.catalogue.summaries import choose_site_currency, refresh_expired_summaries
from comparator.celery import every
from comparator.core.locks import exclusive


@every(timedelta(seconds=30))
def settle_offers() -> None:
    settle(wait=False)
    # After a large import, so that neither the import nor an admin's page has to wait for it.
    with exclusive("settle", wait=False) as is_ours:
        if is_ours:
            catch_up_index()


@every(timedelta(seconds=3))
def rematch_if_asked() -> None:
    with exclusive("rematch", wait=False) as is_ours:
        if is_ours:
            run_asked_rematch()


@every(timedelta(seconds=2))
def refresh_summaries() -> None:
    with exclusive("summaries", wait=False) as is_ours:
        if is_ours:
            refresh_expired_summaries()


@every(timedelta(seconds=30))
def accept_jumped_prices() -> None:
    """What is left of a large shop's prices once the admin has called them right."""
    with exclusive("jumped prices", wait=False) as is_ours:
        while is_ours and accept_answered_jumps():
            let_others_write()


@every(timedelta(minutes=1))
def regroup_jumped_prices() -> None:
    """For shops with many holds, and for offers that came or recovered after the last hold."""
    with exclusive("regrouping", wait=False) as is_ours:
        for shop in shops_to_regroup() if is_ours else ():
            with changing_offers(shop, []):
                regroup_holds(shop)


@every(timedelta(seconds=10))
def follow_scope() -> None:
    with exclusive("scope", wait=False) as is_ours:
        if is_ours:
            apply_changed_scopes()


# Several times a day, so that one failed request does not cost a day's rates.
@every(timedelta(hours=6))
def refresh_rates() -> None:
    ecb.refresh_rates()


@every(timedelta(hours=6))
def tidy_catalogue() -> None:
    choose_site_currency()
    place_uncategorised()
