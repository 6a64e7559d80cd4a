import pytest
from django.core.management import call_command
from django.urls import reverse

from comparator.catalogue.models import Category, Offer, ProductSummary
from comparator.catalogue.scope import GoodsScope, word_pattern
from comparator.catalogue.settling import settle
from comparator.catalogue.tasks import follow_scope
from comparator.core.models import SiteSettings
from tests.comparator.visits.visiting import crawl, prices, register


def set_words(**words):
    SiteSettings(pk=1, **words).save()
    follow_scope()


def named(site, word):
    return {name: price for name, price in site.prices.items() if word in name}


def opened(site, word):
    return [target for target in site.asked_for("/item/") if word in target]


@pytest.mark.parametrize(
    ("name", "path", "is_taken"),
    [
        ("Kenya AA", "Coffee > Beans", True),
        ("Kenya AA", "", False),
        ("Coffee Gift-Cards", "Coffee", False),
        ("Coffee from Swinefleet", "", True),
        ("Kaffeebohnen", "", True),
        ("Kaffee-Glühwein", "", False),
        ("Coffee liqueur", "Wines > Sweet", False),
        ("Kenya AA", "Wine & more > Beans > Dark", True),
        ("Coffee mug", "Merch > Mugs", False),
        ("Dripper", "Merch > Brewing", True),
    ],
)
def test_words_and_the_nearest_choice_decide(name, path, is_taken):
    choices = {"Merch": False, "Merch > Brewing": True, "Wine & more > Beans": True}
    wanted, unwanted = word_pattern("Coffee\r\nkaffee*"), word_pattern("wine, gift card\n*wein\n*")

    assert GoodsScope(wanted, unwanted, choices, True).takes(name, path) == is_taken


def test_goods_with_an_unwanted_word_cost_no_request(site):
    set_words(unwanted_words="lamp")
    shop = register(site)

    visit = crawl(shop)

    assert prices(shop) == named(site, "Kettle")
    assert opened(site, "lamp") == [] and visit.skipped["outside the site's scope"] == 6


def test_a_category_is_left_and_taken_again(admin_client, site, shop):
    settle()
    page = reverse("admin:console_scope", args=[shop.pk])
    assert "6 offers" in admin_client.get(page).text

    form = {"path": ["Kettles", "Lamps"], "shown": ["", ""]}
    admin_client.post(page, form | {"choice": ["", "leave"]})
    admin_client.post(page, form | {"choice": ["take", ""]})  # from a tab that was open before
    follow_scope()
    assert {summary.name for summary in ProductSummary.objects.all()} == {*named(site, "Kettle")}
    assert crawl(shop).status == "done"
    assert prices(shop) == named(site, "Kettle") and opened(site, "lamp") == []

    admin_client.post(page, {"path": ["Lamps"], "shown": ["leave"], "choice": [""]})
    crawl(shop)
    settle()
    assert prices(shop) == site.prices and ProductSummary.objects.count() == len(site.items)


def test_a_page_that_had_to_be_opened_is_opened_once(site):
    """Only a listing names the category, and the list of everything is read before it."""
    set_words(wanted_words="kettles")
    shop = register(site)

    crawl(shop)
    settle()
    assert {summary.name for summary in ProductSummary.objects.all()} == {*named(site, "Kettle")}
    assert [category.name for category in Category.objects.all()] == ["Kettles"]
    site.requests.clear()
    crawl(shop)
    assert opened(site, "lamp") == [] and prices(shop) == named(site, "Kettle")

    set_words()
    crawl(shop)
    settle()
    assert ProductSummary.objects.count() == len(site.items)


def test_an_unchanged_feed_follows_the_scope_both_ways(db, tmp_path, capsys):
    feed = tmp_path / "roastery.csv"
    feed.write_text("id,name,price,currency,category\n1,Kenya,9,EUR,Coffee\n2,Barolo,30,EUR,Wine\n")

    def imported():
        call_command("import_feed", str(feed))
        return {offer.name for offer in Offer.objects.current()}

    set_words(unwanted_words="wine")
    assert imported() == {"Kenya"} and "Outside the site's scope: 1." in capsys.readouterr().err
    set_words(unwanted_words="coffee")
    assert imported() == {"Barolo"}
    set_words()
    assert imported() == {"Kenya", "Barolo"} and ProductSummary.objects.count() == 2
