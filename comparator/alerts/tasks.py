from datetime import timedelta

from comparator.alerts.delivering import deliver_due
from comparator.alerts.models import Watch
from comparator.alerts.watching import check_watches
from comparator.celery import every
from comparator.core.locks import exclusive
from comparator.visits.due import set_watched_products


@every(timedelta(seconds=10))
def send_alerts() -> None:
    # A slow mail server must not tie up one more thread at every tick.
    with exclusive("alerts", wait=False) as is_ours:
        if is_ours:
            check_watches()
            deliver_due()


@every(timedelta(minutes=1))
def request_checks_of_watched_products() -> None:
    set_watched_products(set(Watch.objects.values_list("product", flat=True)))
