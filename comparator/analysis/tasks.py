from datetime import timedelta

from comparator.analysis.tallies import refresh_statistics
from comparator.celery import every


@every(timedelta(seconds=20))
def tally_changes() -> None:
    refresh_statistics()
