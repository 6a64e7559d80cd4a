from datetime import timedelta

from comparator.celery import every
from comparator.core.locks import exclusive
from comparator.reports.building import build_waiting
from comparator.reports.mailing import mail_due_reports


@every(timedelta(seconds=3))
def build_reports() -> None:
    with exclusive("report-builds", wait=False) as is_ours:
        if is_ours:
            build_waiting()


@every(timedelta(minutes=1))
def mail_reports() -> None:
    mail_due_reports()
