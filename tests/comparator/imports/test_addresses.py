import gzip
import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.management import CommandError, call_command
from rest_framework.authtoken.models import Token

from comparator.catalogue.models import Offer
from comparator.imports import tasks
from comparator.imports.models import FileImport
from comparator.shops.models import Shop
from tests.extraction.feeds.samples import shopify_product, store_product
from tests.support.server import Answer, Site, redirect

pytestmark = pytest.mark.django_db

FEED = "id,title,price\n1,Mug,159.00 EUR\n"
LOGIN = "Basic ZGVtbzpzM2NyQHQ="  # demo:s3cr@t


@pytest.fixture
def site():
    with Site() as served:
        yield served


def import_feed(url):
    call_command("import_feed", url, "--allow-private")


def query(asked):
    return dict(parse_qsl(urlsplit(asked.target).query))


def locked(asked):
    return FEED if asked.headers["Authorization"] == LOGIN else Answer("", 401)


def with_login(site, path, password="s3cr%40t"):
    return site.url.replace("//", f"//demo:{password}@") + path


def test_shopifys_endpoint_is_paged_to_its_end_waiting_out_a_429(site):
    busy = [Answer("", 429, {"Retry-After": "1"})]

    def page(asked):
        number = int(query(asked).get("page", 1))
        if number == 2 and busy:
            return busy.pop()
        return json.dumps({"products": [shopify_product(f"mug{number}")] if number < 4 else []})

    site.pages = {"/products.json": page, "/": '<script>Shopify.currency={"active":"SEK"}</script>'}

    import_feed(f"{site.url}products.json")

    assert list(Offer.objects.order_by("pk").values_list("url", "currency")) == [
        (f"{site.url}products/mug{number}", "SEK") for number in (1, 2, 3)
    ]
    refused, again = (asked.at for asked in site.requests if query(asked).get("page") == "2")
    assert again - refused >= 1


def test_the_store_api_gives_variations_and_is_stored_whole_or_not_at_all(site):
    def page(asked):
        number = int(query(asked).get("page", 1))
        if "type" in query(asked):
            product = store_product(10 + number) | {"parent": 2, "variation": f"Size: {number} l"}
        else:
            product = store_product(number) | {"type": "variable" if number == 2 else "simple"}
        return Answer(json.dumps([product]), headers={"X-WP-TotalPages": "2"})

    url = f"{site.url}index.php?rest_route=/wc/store/v1/products"
    site.fallback = lambda asked: (
        Answer("", 500) if query(asked).get("page") == "2" else page(asked)
    )
    with pytest.raises(CommandError, match=r"No offer was imported.* 500"):
        import_feed(url)
    assert not Offer.objects.exists()

    site.fallback = page
    import_feed(url)

    options = Offer.objects.order_by("name").values_list("options", flat=True)
    assert list(options) == [{}, {"Size": "1 l"}, {"Size": "2 l"}]


def test_any_json_is_followed_to_its_next_page(site):
    def items(name, **more):
        return json.dumps({"items": [{"name": name, "price": "5 EUR"}], **more}, indent=1)

    site.pages = {
        "/1": Answer(items("Mug"), headers={"Link": '</2>; rel="next"'}),
        "/2": items("Jug", links={"next": "/3"}),
        "/3": items("Urn", links={"next": None}),
    }

    import_feed(f"{site.url}1")

    assert Offer.objects.count() == 3


@pytest.mark.parametrize("more", [{"has_more": True}, {"meta": {"next_cursor": "abc"}}])
def test_a_first_page_does_not_pass_for_the_whole_feed(site, more):
    items = {"items": [{"name": "Mug", "price": "5 EUR"}]}
    last = {"next_cursor": "abc", "has_more": False}
    site.pages = {"/first": json.dumps(items | more), "/only": json.dumps(items | last)}

    with pytest.raises(CommandError, match="more pages"):
        import_feed(f"{site.url}first")
    import_feed(f"{site.url}only")


def test_a_cut_gzip_stream_is_refused(site):
    packed = gzip.compress(FEED.encode(), compresslevel=0)
    site.pages["/cut"] = Answer([packed[:-16]], headers={"Content-Encoding": "gzip"})
    site.pages["/whole"] = Answer([packed], headers={"Content-Encoding": "gzip"})

    with pytest.raises(CommandError, match="cut short"):
        import_feed(f"{site.url}cut")
    import_feed(f"{site.url}whole")

    assert Offer.objects.get().price == 159


def test_a_login_is_used_and_never_repeated(site, capsys):
    site.pages = {"/feed": locked, "/moved": redirect("/feed")}

    with pytest.raises(CommandError, match="401") as refusal:
        import_feed(with_login(site, "feed?token=s3cr3t", password="s3cr-wrong"))
    import_feed(with_login(site, "moved?id_currency=1"))

    assert Offer.objects.get().shop.name == site.origin.removeprefix("http://")
    said = [refusal.value, *capsys.readouterr(), *FileImport.objects.values_list("summary")]
    assert "s3cr" not in str([*map(str, said), *map(str, FileImport.objects.all())])


@pytest.mark.django_db(transaction=True)
def test_a_shops_feed_may_need_a_login_that_no_page_shows(site, admin_client, admin_user):
    site.pages["/feed"] = locked
    url = with_login(site, "feed")
    shop = Shop.objects.create(name="Pots", feed_url=url, allow_private=True, delay=0)
    call_command("refresh")
    add, settings = "/admin/imports/fileimport/add/", f"/admin/shops/shop/{shop.pk}/change/"
    preview = admin_client.post(add, {"kind": "offers", "url": url, "allow_private": "on"}).url
    tasks.run_next_import()

    assert Offer.objects.get().shop == shop
    shown = [admin_client.post(add, {"kind": "shops", "url": url})]
    token = Token.objects.create(user=admin_user)
    for path in (
        *(settings, preview, "/admin/", "/admin/imports/fileimport/", "/api/v1/imports/"),
        *(f"/admin/shops/shop/{shop.pk}/overview/", f"/api/v1/shops/{shop.pk}/settings/"),
    ):
        shown.append(admin_client.get(path, headers={"Authorization": f"Token {token}"}))
    assert {(page.status_code, "s3cr" in page.text) for page in shown} == {(200, False)}
    saved = admin_client.post(
        settings, {"name": "Pans", "feed_url": with_login(site, "feed", "***")}
    )
    assert (saved.status_code, Shop.objects.get(name="Pans").feed_url) == (302, url)
