from decimal import Decimal

import pytest

from comparator.visits.models import Visit
from tests.comparator.visits.visiting import crawl, prices, refresh, register
from tests.support.server import redirect
from tests.support.tls import add_tls


@pytest.fixture
def secure_origin(site, certificates, monkeypatch):
    site.items = site.items[:4]
    add_tls(site._server, certificates)
    monkeypatch.setenv("COMPARATOR_CA_BUNDLE", certificates.authority_file)
    return site.origin.replace("http:", "https:")


def move_to_https(site, origin):
    serve = site.fallback
    site.fallback = lambda asked: (
        serve(asked) if asked.is_secure else redirect(origin + asked.target, 301)
    )


@pytest.mark.parametrize("visit_again", [crawl, refresh])
def test_a_shop_that_moves_to_https_keeps_its_offers(site, secure_origin, visit_again):
    crawl(shop := register(site))
    offers = set(shop.offers.values_list("pk", flat=True))
    move_to_https(site, secure_origin)
    site.items[0].price = Decimal("21.95")

    assert visit_again(shop).status == Visit.Status.DONE

    assert prices(shop) == site.prices
    assert set(shop.offers.values_list("pk", flat=True)) == offers
    crawl(shop)
    assert all(offer.url.startswith(secure_origin) for offer in shop.offers.all())
    site.requests.clear()
    crawl(shop)
    assert [asked.target for asked in site.requests if not asked.is_secure] == []


def test_a_shop_on_https_is_read_only_with_a_trusted_certificate(site, secure_origin, monkeypatch):
    site.url = f"{secure_origin}/"
    shop = register(site)
    with monkeypatch.context() as patch:
        patch.delenv("COMPARATOR_CA_BUNDLE")
        assert crawl(shop).status == Visit.Status.FAILED
    assert not site.requests

    crawl(shop)

    assert prices(shop) == site.prices
