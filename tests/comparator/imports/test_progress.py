import pytest

from comparator.catalogue.models import ProductSummary
from comparator.catalogue.settling import settle
from comparator.imports import importing, running, storing
from comparator.imports.importing import Order, import_file
from tests.comparator.imports.test_admin import run_and_confirm, upload

pytestmark = pytest.mark.django_db

LIST = b"name,price\nMug,5\nJug,6\nTeapot,7\nSaucer,8\nTray,9"


def test_a_large_import_shows_its_first_products_before_it_has_stored_the_rest(monkeypatch):
    monkeypatch.setattr(importing, "LARGE_IMPORT", 5)
    monkeypatch.setattr(storing, "RECORDED_AT_ONCE", 2)
    shown = {}

    def note(progress):
        shown[progress] = ProductSummary.objects.count()

    import_file(LIST, "Pots", Order(currency="EUR", on_progress=note))
    settle()

    assert shown["Stored 4 of 5 offers."] == 2
    assert ProductSummary.objects.count() == 5


def test_an_imports_page_reloads_until_its_offers_have_products(admin_client, monkeypatch):
    monkeypatch.setattr(running, "settle", lambda **_: None)
    page = upload(admin_client, LIST, currency="EUR").url
    run_and_confirm(admin_client, page)

    waiting = admin_client.get(page)
    settle()
    settled = admin_client.get(page)

    assert "Refresh" in waiting and "sorted into products: 5." in waiting.text
    assert "Refresh" not in settled and "sorted into products" not in settled.text
