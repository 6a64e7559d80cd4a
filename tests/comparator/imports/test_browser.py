import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from comparator.catalogue.models import Offer
from comparator.imports import tasks

pytestmark = pytest.mark.django_db(transaction=True)

LIST = b"Item;Price (ex VAT);Counter;Stock\nMug;5,00;6,00;K\nJug;10,00;12,00;4\n"


def test_an_admin_corrects_a_mapping_imports_and_undoes(tab, live_server, admin_client):
    session = admin_client.cookies["sessionid"].value
    tab.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])

    def press(button):
        with tab.expect_navigation():
            tab.get_by_role("button", name=button, exact=True).click()
        tasks.run_next_import()
        tab.reload()

    def upload(name):
        tab.goto(f"{live_server.url}/admin/imports/fileimport/add/")
        tab.locator("#id_file").set_input_files({"name": name, "mimeType": "", "buffer": LIST})
        tab.get_by_label("Or a new shop's name").fill("Pots")
        tab.get_by_label("Currency").fill("eur")
        press("Save")

    upload("prices.csv")
    expect(tab.locator(".errornote")).to_contain_text("'Price (ex VAT)' is without tax")
    expect(tab.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    tab.get_by_label("Price", exact=True).select_option("Counter")
    press("Update the preview")
    expect(tab.locator(".warnings")).to_contain_text("The stock word 'K'")
    tab.get_by_label("“K”").select_option(label="Out of stock")
    press("Import")
    expect(tab.get_by_role("row", name="Mug")).to_contain_text(
        "6.00 EUR out of stock", use_inner_text=True
    )
    assert not Axe().run(tab, context="#content").response["violations"]
    assert not Offer.objects.exists()

    press("Import")
    result = tab.url
    assert sorted(Offer.objects.values_list("shop__name", "price", "availability")) == [
        ("Pots", 6, "out_of_stock"),
        ("Pots", 12, "in_stock"),
    ]
    upload("prices (1).csv")
    expect(tab.locator(".counts div", has_text="Unchanged")).to_contain_text("2")

    tab.goto(result)
    press("Undo this import")
    expect(tab.locator("#content")).to_contain_text("2 new offers deleted")
    assert not Offer.objects.exists()
