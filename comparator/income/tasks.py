from datetime import timedelta

from comparator.celery import every
from comparator.income.counting import forget_old_searches


@every(timedelta(hours=6))
def prune_searches() -> None:
    forget_old_searches()
