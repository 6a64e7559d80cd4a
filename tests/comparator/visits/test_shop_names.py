from comparator.imports.sellers import Sellers
from comparator.shops.registering import default_name
from comparator.zone.tasks import fetch_thumbnails
from tests.comparator.visits.visiting import crawl, register
from tests.factories import make_shop
from tests.support.pictures import middle_colour, picture
from tests.support.server import Answer


def test_a_shop_takes_its_name_and_logo_and_still_answers_to_its_host(client, site):
    site.extra_links = '<a href="/"><img src="/logo.png" alt=""></a>'
    site.pages["/logo.png"] = Answer(picture("blue"), headers={"Content-Type": "image/png"})
    shop = register(site)

    crawl(shop)
    shop.refresh_from_db()

    assert shop.name == "Hearth" and Sellers(default_name(shop.url), "list").given == shop
    logo = f"/shops/{shop.pk}/logo/"
    assert logo in client.get("/shops/").text and ">H</text>" in client.get(logo).text
    fetch_thumbnails()
    assert middle_colour(client.get(logo).content) == (0, 0, 255)


def test_an_admins_name_stays(site):
    shop = register(site, name="Mine", depth=0)
    crawl(shop)
    shop.refresh_from_db()

    assert shop.name == "Mine"


def test_namesakes_are_told_apart(site):
    make_shop("HEARTH")
    shop = register(site, depth=0)
    crawl(shop)
    shop.refresh_from_db()

    assert shop.name == f"Hearth ({default_name(shop.url)})"
