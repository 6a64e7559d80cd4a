from datetime import timedelta

from comparator.celery import every
from comparator.retail.digest import send_digest_if_due


@every(timedelta(minutes=1))
def mail_digest() -> None:
    send_digest_if_due()
