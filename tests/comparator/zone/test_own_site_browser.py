import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from comparator.catalogue.settling import settle
from comparator.core.models import SiteSettings, TextPage
from comparator.operations.first_admin import setup_link
from comparator.shops.models import Shop
from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl
from tests.support.pictures import picture

pytestmark = pytest.mark.django_db(transaction=True)

PASSWORD = "a long quiet kettle"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}


def findings(tab):
    violations = Axe().run(tab).response["violations"]
    serious = (each for each in violations if each["impact"] in ("serious", "critical"))
    return [(tab.url, each["id"], each["nodes"][0]["html"]) for each in serious]


def test_from_the_first_start_to_a_branded_site(tab, live_server, settings):
    settings.SITE_URL = live_server.url
    tab.goto(setup_link())
    for field, value in {"username": "owner", "password1": PASSWORD, "password2": PASSWORD}.items():
        tab.fill(f"[name={field}]", value)
    tab.get_by_role("button", name="Create account").click()

    assert findings(tab) == []
    tab.get_by_label("Name").fill("Kesselpreis")
    tab.get_by_label("Country").select_option(label="Germany")
    tab.get_by_label("Currency").select_option("EUR")
    tab.get_by_role("button", name="Continue").click()
    with Storefront(size=4) as site:
        tab.get_by_label("Add a shop").fill(site.url)
        tab.get_by_label("Allow a private address").check()
        tab.get_by_role("button", name="Add and crawl").click()
        tab.locator("#progress").wait_for()
        Shop.objects.update(delay=0)
        crawl(Shop.objects.get())
    tab.get_by_role("link", name="4 offers").wait_for()
    tab.get_by_role("link", name="What to take").click()
    expect(tab.get_by_label("Lamps")).to_be_visible()
    assert findings(tab) == []

    tab.get_by_role("link", name="Dashboard").click()
    tab.get_by_role("link", name="Write an imprint").click()
    tab.get_by_label("Title").press_sequentially("Impressum")
    tab.get_by_label("Text").fill("Kim **Berger**")
    tab.locator("[name=_save]").click()
    tab.get_by_label("Sections").get_by_role("link", name="Site settings").click()
    logo = {"name": "logo.png", "mimeType": "image/png", "buffer": picture()}
    tab.get_by_label("Logo").set_input_files(logo)
    tab.get_by_label("Accent colour").fill("#7a4a21")
    tab.get_by_label("Headline").fill("Wasserkocher im Vergleich")
    tab.locator("[name=_save]").click()
    expect(tab.get_by_alt_text("The present picture")).to_be_visible()

    settle()
    tab.goto(live_server.url)
    expect(tab.get_by_role("heading", level=1)).to_have_text("Wasserkocher im Vergleich")
    expect(tab.locator(".brand")).to_have_text("Kesselpreis")
    expect(tab.locator(".brand img")).to_have_js_property("naturalWidth", 60)
    expect(tab.locator(".search-box button")).to_have_css("background-color", "rgb(122, 74, 33)")
    expect(tab.locator(".tile").first).to_contain_text("€")
    tab.get_by_role("link", name="Impressum").click()
    expect(tab.locator("article strong")).to_have_text("Berger")


@pytest.mark.parametrize(
    ("accent", "scheme", "viewport"),
    [("#ffff00", "light", DESKTOP), ("#000000", "light", PHONE), ("#0000ff", "dark", PHONE)],
)
def test_an_extreme_accent_leaves_no_finding(tab, live_server, market, accent, scheme, viewport):
    written = "## About\n\nSee [the imprint](/pages/imprint/).\n\n    " + "code " * 40
    SiteSettings(pk=1, name="W" * 60, accent=accent, home_text=written, footer=written).save()
    TextPage.objects.create(title="Imprint", slug="imprint", text=written)
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size(viewport)

    for page in ("/", market.pages[2], market.kettle.get_absolute_url(), "/pages/imprint/"):
        tab.goto(live_server.url + page)
        assert tab.evaluate("document.documentElement.scrollWidth") <= viewport["width"], page
        assert findings(tab) == []
