import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from comparator.catalogue.models import Offer
from tests.comparator.income.conftest import FIREFOX

pytestmark = pytest.mark.django_db(transaction=True)


def test_an_admin_sets_a_link_pattern_and_sees_a_shoppers_click(
    browser, tab, live_server, market, admin_user
):
    page_url = f"{live_server.url}/shops/"  # any page on loopback can stand for the shop's
    Offer.objects.filter(pk=market.dear.pk).update(url=page_url)
    tab.goto(f"{live_server.url}/admin/shops/shop/{market.birch.pk}/change/")
    tab.get_by_label("Username").fill("admin")
    tab.get_by_label("Password").fill("password")
    tab.keyboard.press("Enter")
    tab.get_by_label("Link pattern").fill("{url}?tag=ours")
    tab.get_by_role("button", name="Save", exact=True).click()
    tab.wait_for_url("**/overview/")

    with browser.new_context(user_agent=FIREFOX) as shopper:
        page = shopper.new_page()
        page.goto(live_server.url + market.kettle.get_absolute_url())
        cookies = shopper.cookies()
        link = page.get_by_role("link", name="To the shop Birch")
        expect(link).to_have_attribute("rel", "sponsored nofollow noopener")
        link.click()
        expect(page).to_have_url(f"{page_url}?tag=ours")
        assert shopper.cookies() == cookies

    tab.goto(f"{live_server.url}/reports/")
    tab.get_by_role("link", name="Clicks").click()
    expect(tab.get_by_text("Clicks: 1. On links that earn: 1.")).to_be_visible()
    expect(tab.locator("tbody tr")).to_contain_text(f"Birch{market.kettle.name}11")
    assert Axe().run(tab).response["violations"] == []
