from datetime import timedelta

from comparator.alerts.delivering import deliver_due
from comparator.alerts.watching import check_watches
from comparator.celery import every
from comparator.core.locks import exclusive


@every(timedelta(seconds=10))
def send_alerts() -> None:
    # A slow mail server must not tie up one more thread at every tick.
    with exclusive("alerts", wait=False) as is_ours:
        if is_ours:
            check_watches()
            deliver_due()
