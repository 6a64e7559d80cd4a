from datetime import timedelta

from comparator.celery import every
from comparator.tracking.discovering import run_discovery
from comparator.tracking.models import Discovery
from comparator.tracking.searching import search_next_shop


@every(timedelta(seconds=3))
def search_for_defined_products() -> None:
    search_next_shop()


@every(timedelta(seconds=3))
def run_next_discovery() -> None:
    Discovery.run_next(run_discovery)
