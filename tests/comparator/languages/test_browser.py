import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from comparator.analysis.tasks import rewrite_search_entries
from comparator.catalogue.models import Offer
from comparator.core.models import SiteSettings
from tests.comparator.income.conftest import FIREFOX

pytestmark = pytest.mark.django_db(transaction=True)

PHONE = {"width": 360, "height": 740}


def test_a_branded_german_site_counts_a_click(browser, tab, live_server, market, admin_user):
    shop_page = f"{live_server.url}/robots.txt"  # any page on loopback can stand for the shop's
    Offer.objects.filter(pk=market.best.pk).update(url=shop_page)
    tab.goto(f"{live_server.url}/admin/core/sitesettings/")
    tab.get_by_label("Username").fill("admin")
    tab.get_by_label("Password").fill("password")
    tab.keyboard.press("Enter")
    tab.get_by_label("Name:").fill("Kesselpreis")
    tab.get_by_label("Accent colour").fill("#7a4a21")
    tab.get_by_label("Language:").select_option(label="German")
    tab.locator("[name=_save]").click()
    expect(tab.get_by_text("Saved.")).to_be_visible()
    rewrite_search_entries()  # as the worker does

    with browser.new_context(user_agent=FIREFOX, locale="en-US", viewport=PHONE) as shopper:
        page = shopper.new_page()
        page.goto(live_server.url)
        expect(page).to_have_title("Preisvergleich · Kesselpreis")
        expect(page.locator(".search-box button")).to_have_css(
            "background-color", "rgb(122, 74, 33)"
        )
        assert Axe().run(page).response["violations"] == []
        page.get_by_role("combobox", name="Produkte suchen").fill("kettle")
        page.get_by_role("option", name="ab 34,00 €").click()
        expect(page.get_by_text("den niedrigsten Preis (inkl. Versand): 15,00 €")).to_be_visible()
        assert Axe().run(page).response["violations"] == []
        page.get_by_role("link", name="Zu Ash").click()
        expect(page).to_have_url(shop_page)
        for path in [*market.pages, "/reports/", "/reports/cheapest/", "/account/signup/"]:
            page.goto(live_server.url + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path

    tab.goto(f"{live_server.url}/reports/clicks/")
    expect(tab.get_by_text("Klicks: 1. Auf vergütete Links: 0.")).to_be_visible()
    assert Axe().run(tab).response["violations"] == []


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_the_menu_fits_one_row_of_a_phone(tab, live_server, language):
    SiteSettings(pk=1, language=language).save()
    tab.set_viewport_size(PHONE)

    tab.goto(f"{live_server.url}/how-we-rank/")

    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert len({link.bounding_box()["y"] for link in tab.locator(".site-nav a").all()}) == 1
