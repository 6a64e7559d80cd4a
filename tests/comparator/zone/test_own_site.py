from io import BytesIO

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image
from pypdf import PdfReader

from comparator.alerts.addresses import send_confirmation
from comparator.analysis.tasks import rewrite_search_entries
from comparator.catalogue.categories import editing
from comparator.catalogue.categories.undoing import undo_category_edit
from comparator.catalogue.models import Category, Product
from comparator.catalogue.products.merging import survivor
from comparator.core.models import Blob, SiteSettings, TextPage
from comparator.core.views import server_error
from tests.comparator.zone.reading import text, tree
from tests.factories import make_offer, make_product
from tests.support.pictures import middle_colour, picture

pytestmark = pytest.mark.django_db

SETTINGS = "/admin/core/sitesettings/1/change/"
MARKUP = '"></title><script>alert(1)</script><blink>'
MARKDOWN = f"# Top\n\n{MARKUP} [a](javascript:alert(1)) ![b](https://t.example/x.png) **strong**"


def upload(colour="red"):
    return SimpleUploadedFile("logo.png", picture(colour))


def edit_product(admin_client, product, **fields):
    data = {"name": product.name, "category": product.category_id, **fields}
    answer = admin_client.post(f"/admin/catalogue/product/{product.pk}/change/", data)
    assert answer.status_code == 302


def shared(response, name):
    return tree(response).xpath(f"//meta[@property='og:{name}']/@content")[0]


def test_a_site_that_sets_nothing_keeps_its_look(client, mailoutbox):
    page = client.get("/").text
    send_confirmation(User.objects.create_user("kim", "kim@example.org"))

    assert "Trinity <b>Comparator</b>" in page and "/theme/" not in page
    assert (mailoutbox[0].alternatives, mailoutbox[0].from_email) == ([], "comparator@localhost")


def test_the_brand_reaches_cached_pages_mails_and_pdfs(client, admin_client, market, mailoutbox):
    client.get("/")
    brand = {"name": "Böhne, Co", "accent": "7A4A21", "footer": "Run by [Kim](/pages/imprint/)."}
    admin_client.post(SETTINGS, brand | {"logo_file": upload()})

    home = tree(client.get("/"))
    assert home.findtext(".//title").endswith("· Böhne, Co")
    assert (
        "--accent: #7a4a21" in client.get(home.xpath("//link/@href[contains(., 'theme')]")[0]).text
    )
    assert middle_colour(client.get(home.xpath("//header//img/@src")[0]).content) == (255, 0, 0)
    assert "Böhne, Co" in server_error(None).text

    send_confirmation(User.objects.create_user("kim", "kim@example.org"))
    mail, html = mailoutbox[0], mailoutbox[0].alternatives[0].content
    assert mail.body.endswith("Böhne, Co\nRun by Kim (http://127.0.0.1:8000/pages/imprint/).\n")
    assert "B=C3=B6hne" in mail.message()["From"] or "?b?" in mail.message()["From"]
    assert "/logo/" in html and "#7a4a21" in html and 'href="http://127.0.0.1:8000/account/' in html

    first = PdfReader(BytesIO(client.get("/reports/cheapest.pdf").getvalue())).pages[0]
    assert "Böhne, Co ·" in first.extract_text() and "Run by Kim" in first.extract_text()
    assert len(first.images) == 1


def test_a_logo_is_kept_replaced_and_removed_without_leaving_blobs(admin_client):
    for posted in ({"logo_file": upload()}, {"logo_file": upload("blue")}, {"name": "Beans"}):
        admin_client.post(SETTINGS, posted)
    assert middle_colour(Blob.objects.get().read()) == (0, 0, 255)

    admin_client.post(SETTINGS, {"logo_file-clear": "on"})
    assert not Blob.objects.exists() and SiteSettings.load().logo is None


@pytest.mark.parametrize(
    ("posted", "complaint"),
    [
        ({"accent": "red;}"}, "Write a colour such as"),
        ({"logo_file": SimpleUploadedFile("a.png", b"<svg/>")}, "Use PNG, JPEG"),
    ],
)
def test_a_bad_colour_or_picture_is_refused_and_the_rest_kept(admin_client, posted, complaint):
    page = admin_client.post(SETTINGS, {"name": "Beans", **posted}).text

    assert complaint in page and 'value="Beans"' in page and not SiteSettings.objects.exists()


def test_what_an_admin_wrote_stays_text(client, admin_client, market, mailoutbox):
    texts = {"home_text": MARKDOWN, "footer": MARKDOWN, "accent": "#123"}
    admin_client.post(SETTINGS, {"name": MARKUP, "headline": MARKUP, **texts})
    TextPage.objects.create(title=MARKUP, slug="über", text=MARKDOWN)
    Product.objects.update(description=MARKDOWN)
    Category.objects.update(introduction=MARKDOWN)

    for page in (
        "/",
        "/pages/über/",
        *(r.get_absolute_url() for r in (market.kettle, market.kettles)),
    ):
        root = tree(response := client.get(page))
        assert not root.xpath("//blink | //script[not(@src or @type)] | //img[@alt='b']")
        assert (
            not root.xpath("//@href[contains(., 'javascript:')]") and len(root.xpath("//h1")) == 1
        )
        assert root.xpath("//main//strong") and MARKUP in shared(response, "description")
    send_confirmation(User.objects.create_user("kim", "kim@example.org"))
    assert "<blink>" not in mailoutbox[0].alternatives[0].content + admin_client.get("/admin/").text
    pdf = PdfReader(BytesIO(client.get("/reports/cheapest.pdf").getvalue()))
    assert pdf.pages[0].extract_text().count(MARKUP) == 2


def test_text_pages_come_and_go_at_once(client):
    assert (
        "Imprint" not in text(client.get("/")) and client.get("/pages/imprint/").status_code == 404
    )
    page = TextPage.objects.create(title="Imprint", slug="imprint", text="Kim")
    assert all("/pages/imprint/" in client.get(p).text for p in ("/", "/sitemap-pages.xml"))

    page.delete()
    assert "/pages/imprint/" not in client.get("/").text


def test_readable_addresses_and_the_old_ones(client, market):
    kettle = f"/products/{market.kettle.pk}/"
    for old, slug in (
        (kettle, "norvik-k-200-kettle"),
        (f"/categories/{market.kettles.pk}/", "kettles"),
    ):
        for page in (old, f"{old}{slug}/"):
            canonical = tree(client.get(page)).xpath("//link[@rel='canonical']/@href")
            assert canonical == [f"http://testserver{old}{slug}/"]
        assert client.get(f"{old}former-name/?days=30").url == f"{old}{slug}/?days=30"
    assert f"{kettle}norvik-k-200-kettle/" in client.get("/search/?q=kettle").text


@pytest.mark.parametrize(
    "name", ["Report", "???", "Größe 1/2", "Чайник", "急須", "किताब", "a" * 500]
)
def test_any_name_gives_an_address_that_opens(client, name):
    product = make_product(name)

    assert tree(client.get(product.get_absolute_url())).findtext(".//h1") == name


def test_an_admins_picture_is_shown_and_shared(client, admin_client, market):
    edit_product(
        admin_client, market.kettle, picture_file=upload("blue"), description="It *boils*."
    )

    page = client.get(market.kettle.get_absolute_url())
    assert (shared(page, "title"), shared(page, "description")) == (market.kettle.name, "It boils.")
    card = client.get(shared(page, "image")).content
    assert Image.open(BytesIO(card)).size == (1200, 630) and middle_colour(card) == (0, 0, 255)
    assert middle_colour(client.get(f"/products/{market.kettle.pk}/picture/").content) == (
        0,
        0,
        255,
    )
    assert client.get(shared(client.get("/"), "image"))["Content-Type"] == "image/jpeg"


def test_a_hidden_product_is_nowhere_until_it_is_shown_again(admin_client, market):
    client, pk = Client(), market.kettle.pk
    market.best.observations.create(observed_at=market.best.last_seen_at, price=1, currency="EUR")
    lists = ["/", "/search/?q=norvik", "/search/suggestions/?q=norv", "/sitemap-products.xml"]
    lists += [f"/compare/?p={pk}", f"/basket/?items={pk}:1", f"/categories/{market.kettles.pk}/"]
    lists += [f"/reports/{name}.csv" for name in ("cheapest", "matrix", "changes")]
    lists += ["/api/v1/products/", "/api/v1/offers/"]
    own = [f"/products/{pk}/{part}" for part in ("", "picture/", "report/", "share.jpg")]
    own += [f"/api/v1/products/{pk}/", f"/api/v1/offers/{market.best.pk}/"]

    def showing():
        return [page for page in lists if b"k-200" in client.get(page).getvalue().lower()]

    assert showing() == lists
    edit_product(admin_client, market.kettle, is_hidden="on")
    assert showing() == [] and {client.get(page).status_code for page in own} == {404}
    assert survivor([make_product(pk=0), Product.objects.get(pk=pk)]).is_hidden

    admin_client.post("/admin/catalogue/product/", {"action": "show", "_selected_action": pk})
    assert showing() == lists


def test_an_introduction_outlasts_undoing(admin_client, market):
    renaming = editing.change_category(market.kettles, "Jugs", market.kettles.parent)
    posted = {"name": "Jugs", "parent": market.kettles.parent_id, "introduction": "They boil."}
    admin_client.post(f"/admin/catalogue/category/{market.kettles.pk}/change/", posted)

    undo_category_edit(renaming)
    undo_category_edit(editing.delete_category(Category.objects.get(name="Kettles")))

    assert Category.objects.get(name="Kettles").introduction == "They boil."


def test_prices_follow_the_chosen_currency(client, admin_client, market):
    admin_client.post(SETTINGS, {"currency": "GBP"})

    assert {row["currency"] for row in client.get("/api/v1/products/").json()["results"]} == {"GBP"}


def test_search_follows_the_chosen_language(client, admin_client, settings):
    settings.LANGUAGES = [("en", "English"), ("de", "German")]
    make_offer(make_product("Norvik Kochbuch"))
    admin_client.post(SETTINGS, {"language": "de"})
    rewrite_search_entries()

    page = client.get("/search/?q=Kochbüchern")
    assert (len(page.context["summaries"]), page.context["corrected_query"]) == (1, "")
