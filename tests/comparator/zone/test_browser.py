from io import BytesIO

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from comparator.catalogue.models import Product
from comparator.core.models import Blob
from comparator.zone.models import Thumbnail
from comparator.zone.views import search
from tests.factories import make_offer, make_product

pytestmark = pytest.mark.django_db(transaction=True)

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}


def test_from_search_to_the_basket_on_a_phone_without_javascript(browser, live_server, market):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        tab = context.new_page()
        for query, product in (("ketle", market.kettle), ("t5", market.toaster)):
            tab.goto(live_server.url)
            tab.get_by_label("Search products").fill(query)
            tab.keyboard.press("Enter")
            tab.locator("label", has_text="Filter and sort").click()
            tab.get_by_label("In stock only").check()
            tab.get_by_role("button", name="Show products").click()
            tab.get_by_role("link", name=product.name).click()
            tab.get_by_role("button", name="Add to basket").click()

        tab.get_by_label(f"Quantity of {market.kettle.name}").fill("2")
        tab.keyboard.press("Enter")

        expect(tab.locator(".split.winner")).to_contain_text("€1,168.00")


def test_suggestions_comparing_and_for_you_with_javascript(tab, live_server, market):
    problems = []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("console", lambda message: problems.append(message.text))
    tab.goto(live_server.url)

    tab.get_by_role("combobox").press_sequentially("norvik ke")
    expect(tab.get_by_role("option")).to_contain_text(market.kettle.name)
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", level=1)).to_have_text(market.kettle.name)

    tab.goto(f"{live_server.url}/search/?q=toaster")
    tab.get_by_label("Sort by").select_option("price")
    tab.get_by_role("button", name="Show products").click()
    expect(tab).to_have_url(f"{live_server.url}/search/?q=toaster&sort=price")
    tab.get_by_label(f"Compare {market.toaster.name}").check()
    tab.get_by_role("button", name="Compare selected").click()
    tab.get_by_label("Product to add").fill("k200")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name=f"Add {market.kettle.name}").click()
    expect(tab.locator("tr.differs")).to_contain_text("1 kW2 kW")

    tab.goto(live_server.url)
    expect(tab.get_by_text("You searched for “toaster”")).to_be_visible()
    assert problems == []


def test_ticks_survive_paging_and_four_products_fit_a_phone(tab, live_server, monkeypatch):
    monkeypatch.setattr(search, "PER_PAGE", 3)
    for name in "ABCDE":
        make_offer(make_product(f"Norvik {name} temperature-controlled kettle"), "1299")
    tab.set_viewport_size(PHONE)
    tab.goto(f"{live_server.url}/search/?q=kettle")

    for name in "ABC":
        tab.get_by_label(f"Compare Norvik {name}").check()
    tab.get_by_role("link", name="Next").click()
    expect(tab.get_by_role("button", name="Compare selected")).to_contain_text("3/4")
    tab.get_by_label("Compare Norvik D").check()
    expect(tab.get_by_label("Compare Norvik E")).to_be_disabled()
    tab.get_by_role("button", name="Compare selected").click()

    expect(tab.locator(".comparison thead th")).to_have_count(4)
    assert tab.locator(".table-wrap").evaluate("box => box.scrollWidth <= box.clientWidth")
    tab.go_back()
    tab.get_by_role("button", name="Clear").click()
    expect(tab.get_by_role("button", name="Compare selected")).to_be_hidden()


def test_the_placeholder_gives_way_when_the_picture_arrives(tab, live_server, market):
    Product.objects.update(image_url="https://ash.example/kettle.png")
    tab.goto(live_server.url + market.kettle.get_absolute_url())
    picture = tab.get_by_alt_text(market.kettle.name)
    expect(picture).to_have_class("coming")

    content = BytesIO()
    Image.new("RGB", (40, 40)).save(content, "WEBP")
    Thumbnail.objects.update(blob=Blob.store(content.getvalue()), due_at=None)

    expect(picture).to_have_js_property("naturalWidth", 40, timeout=15_000)


@pytest.mark.parametrize(("scheme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_every_page_fits_and_has_no_serious_finding(tab, live_server, market, scheme, viewport):
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size(viewport)
    findings = []

    for page in [*market.pages, "/search/?min_price=x&q=zzz", "/no-such-page/"]:
        tab.goto(live_server.url + page)
        assert tab.evaluate("document.documentElement.scrollWidth") <= viewport["width"], page
        findings += [
            (page, violation["id"], violation["nodes"][0]["html"])
            for violation in Axe().run(tab).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]

    assert findings == []
