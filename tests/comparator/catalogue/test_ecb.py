import pytest

from comparator.catalogue.ecb import refresh_rates
from comparator.catalogue.models import (
    ExchangeRate,
)
from comparator.catalogue.rates import current_rates
from tests.comparator.catalogue.helpers import see, summary_of
from tests.support.server import Answer, Site


def document(day="2031-03-04", dollar="2.0"):
    return (
        '<g:Envelope xmlns:g="http://www.gesmes.org/xml/2002-08-01"'
        ' xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">'
        f'<Cube><Cube time="{day}"><Cube currency="USD" rate="{dollar}"/>'
        '<Cube currency="GBP" rate="0.5"/></Cube></Cube></g:Envelope>'
    )


@pytest.fixture
def bank(db, settings):
    with Site({"/": document()}) as site:
        settings.RATES_URL = site.url
        yield site


def test_new_rates_reach_the_prices_with_their_date(bank, shop, settings):
    settings.COMPARATOR_CURRENCY = "GBP"
    offer = see(shop, price="40", currency="USD")

    refresh_rates()

    assert (summary_of(offer).price, str(summary_of(offer).rates_date)) == (10, "2031-03-04")


@pytest.mark.parametrize(
    "answer",
    [
        Answer(document("2031-03-05", "3"), 503),
        "<html><p>Back soon",
        "<empty/>",
        document("2031-03-03", "3"),
        document("soon"),
        *(document("2031-03-05", rate) for rate in ("0", "NaN", "n/a", "1e30")),
    ],
)
def test_the_last_good_rates_outlast_a_bad_or_older_answer(bank, answer):
    refresh_rates()
    bank.pages["/"] = answer

    refresh_rates()

    assert (len(bank.requests), current_rates().per_euro["USD"]) == (2, 2)


def test_an_admins_own_rate_is_not_overwritten(bank):
    ExchangeRate.objects.create(currency="USD", per_euro=7, date="2020-01-01", is_manual=True)
    refresh_rates()
    assert (current_rates().per_euro["USD"], current_rates().per_euro["GBP"]) == (7, 0.5)
