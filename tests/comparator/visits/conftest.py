import pytest

from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl, register


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr("crawling.pacing.SHORTEST_BACKOFF", 0.001)


@pytest.fixture
def site(db):
    with Storefront() as storefront:
        yield storefront


@pytest.fixture
def shop(site):
    """A shop that has been crawled once."""
    shop = register(site)
    crawl(shop)
    site.requests.clear()
    return shop
