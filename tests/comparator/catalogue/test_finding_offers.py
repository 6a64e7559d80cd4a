import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.factories import make_offer, make_product

pytestmark = pytest.mark.django_db

OFFERS = "/admin/catalogue/offer/"


def test_an_admin_finds_offers_by_words_barcode_or_address(admin_client):
    kettle = make_offer(make_product(), name="Norvik red kettle", gtin="00036000291452")
    gone = make_offer(make_product(), name="Brisa kettle", retired_at=timezone.now())

    def found(**parameters):
        return list(admin_client.get(OFFERS, parameters).context["cl"].result_list)

    assert found(q="KETT") == [gone, kettle]
    assert found(q="kettle norvik") == found(q=kettle.gtin) == found(q=kettle.url) == [kettle]
    assert found(q="kettle", state="retired") == [gone]
    assert found(q=kettle.url, state="retired") == found(q="toaster") == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by the table's size")
@pytest.mark.parametrize(
    ("address", "index"),
    [
        ("/api/v1/offers/?condition=refurbished", "second_hand_offers"),
        ("/api/v1/offers/?availability=preorder", "offers_not_in_stock"),
        (f"{OFFERS}?q=toaster", "COVERING INDEX offer_names"),
        (f"{OFFERS}?state=held", "held_offers"),
        (f"{OFFERS}?state=unpriced", "unpriced_offers"),
        (f"{OFFERS}?state=retired", "retired_offers"),
    ],
)
def test_looking_for_rare_offers_does_not_read_them_all(admin_client, address, index):
    with CaptureQueriesContext(connection) as queries:
        assert admin_client.get(address).status_code == 200

    with connection.cursor() as cursor:
        steps = [
            step
            for query in queries.captured_queries
            for *_, step in cursor.execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall()
        ]
    assert any(index in step for step in steps)
    assert "SCAN catalogue_offer" not in steps
