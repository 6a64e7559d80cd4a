import pytest
from playwright.sync_api import expect

from comparator.shops.models import Shop
from comparator.visits.models import Visit
from comparator.visits.scheduling import request_visit, stop_visit
from tests.factories import make_shop

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_visits_result_appears_without_a_reload(tab, live_server, admin_client):
    shop, loads = make_shop(), []
    request_visit(shop, Visit.Kind.CRAWL)
    session = admin_client.cookies["sessionid"].value
    tab.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    tab.on("load", loads.append)
    tab.goto(f"{live_server.url}/admin/shops/shop/{shop.pk}/overview/")
    expect(tab.get_by_role("button", name="Stop")).to_be_visible()

    Shop.objects.update(name="Hearth")
    stop_visit(Visit.objects.get())

    tab.get_by_role("button", name="Crawl now").wait_for()
    assert len(loads) == 1
    expect(tab.locator("#content > h1")).to_contain_text("Hearth")
    tab.get_by_role("button", name="Crawl now").click()
    tab.get_by_role("button", name="Stop").wait_for()
    assert Visit.objects.count() == 2
