import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from comparator.shops.models import Shop

pytestmark = pytest.mark.django_db(transaction=True)


def sign_in(tab):
    tab.locator("[name=username]").fill("admin")
    tab.locator("[name=password]").fill("password")
    tab.keyboard.press("Enter")


def test_a_private_site_from_its_settings_to_the_position_report(
    tab, live_server, market, admin_user
):
    Shop.objects.update(is_own=False)
    tab.goto(f"{live_server.url}/admin/core/sitesettings/")
    sign_in(tab)
    tab.get_by_label("Private site").check()
    tab.get_by_role("button", name="Save", exact=True).click()
    tab.wait_for_load_state()
    tab.goto(f"{live_server.url}/admin/shops/shop/{market.ours.pk}/change/")
    tab.get_by_label("This is our own shop").check()
    tab.get_by_role("button", name="Save", exact=True).click()
    tab.wait_for_url("**/overview/")

    tab.context.clear_cookies()
    tab.goto(f"{live_server.url}/reports/")
    expect(tab.get_by_text("This site is private.")).to_be_visible()
    sign_in(tab)
    tab.get_by_role("link", name="Your position").click()

    row = tab.locator("tbody tr")
    expect(row).to_contain_text("€100.0023Ash€90.00€10.00")
    expect(row).to_contain_text("€61.3739%€89.99")
    assert Axe().run(tab).response["violations"] == []
    tab.set_viewport_size({"width": 360, "height": 740})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    tab.goto(f"{live_server.url}/reports/suggestions/")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").split() == ["sku,price", "K-1,89.99"]
