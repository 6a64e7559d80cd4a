import errno
import json
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings, retire
from comparator.imports import importing, spooling, storing
from comparator.imports.sellers import Sellers
from comparator.shops.models import Shop
from comparator.shops.registering import register_shop
from extraction.feeds import Context, read_feed
from extraction.values import Reading
from tests.extraction.feeds.samples import rss, rss_item, shopify_product
from tests.factories import make_offer, make_product, make_shop
from tests.support.server import Site, redirect

pytestmark = pytest.mark.django_db


@pytest.fixture
def import_feed(tmp_path):
    def run(content, *arguments):
        path = tmp_path / "spring.feed"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("import_feed", path, *arguments)

    return run


def offers(*fields):
    return list(Offer.objects.order_by("pk").values_list(*fields))


def test_offers_of_several_shops_are_imported_and_matched(import_feed):
    import_feed(
        "id,shop,name,gtin,price,currency\n"
        "1,North,Norvik K200 kettle,4006381333931,30,EUR\n"
        "1,South,Kettle Norvik K200 1.7 l,4006381333931,28,EUR\n"
    )

    assert offers("shop__name", "price") == [("North", 30), ("South", 28)]
    assert Offer.objects.first().product.summary.best_shop.name == "South"


def test_a_grouped_barcode_is_read_and_a_rounded_one_is_reported():
    feed = b"name;gtin;price\nKettle;4.006.381.333.931;30 EUR\nJug;4,00638E+12;9 EUR\n"

    outcome = importing.import_file(feed, "North")

    assert [gtin.lstrip("0") for (gtin,) in offers("gtin")] == ["4006381333931", ""]
    assert "rounding (save them as text): 1." in outcome.summary


def test_an_export_can_be_imported_elsewhere_without_its_held_prices(import_feed, tmp_path):
    make_offer(make_product("=Mug"), "1299.50", make_shop("North"), shipping=4, brand="+Norvik")
    make_offer(make_product("Jug"), is_held=True)
    fields = ("shop__name", "name", "brand", "url", "price", "currency", "shipping", "availability")
    exported = offers(*fields)
    call_command("export", "offers", output=tmp_path / "offers.csv")
    Shop.objects.all().delete()

    import_feed((tmp_path / "offers.csv").read_bytes())

    assert offers(*fields) == exported[:1]


def test_importing_again_updates_the_same_offers(import_feed):
    import_feed(rss(rss_item()))
    import_feed(rss(rss_item(price="27.00 EUR", title="Norvik K200 kettle, steel")))

    assert offers("shop__name", "shop__url", "price") == [("norvik.example", "", 27)]


def test_bad_rows_are_reported_by_line_and_the_rest_load(import_feed, capsys):
    import_feed("id,name,price\n1,Mug,5\n2,Jug,ask\n1,Urn,9\n3,Pan,20", "--currency", "gbp")

    assert offers("shop__name", "name", "currency") == [
        ("spring", "Mug", "GBP"),
        ("spring", "Pan", "GBP"),
    ]
    report = capsys.readouterr().err
    assert "Line 3: 'ask' is not an amount." in report
    assert "Line 4: It repeats line 2." in report


def test_prices_without_a_currency_say_how_to_give_one(import_feed, capsys):
    with pytest.raises(CommandError, match="No offer was imported"):
        import_feed("name,price\nMug,5\nJug,6")

    assert "Line 2, line 3: The price has no currency. Give it" in capsys.readouterr().err
    assert not Shop.objects.exists()


def test_a_named_shop_lends_its_currency_and_address(import_feed):
    make_shop("Pots", url="https://pots.example/", currency="CAD")

    import_feed(json.dumps({"products": [shopify_product()]}), "--shop", "pots")

    assert offers("currency", "url") == [("CAD", "https://pots.example/products/mug")]


def variant(size, price):
    link = f"https://norvik.example/jug?utm_content={size}"
    return rss_item(size, f"{price} EUR", title=f"Jug {size}", link=link)


def test_variants_that_share_a_link_do_not_take_its_pages_key(import_feed, monkeypatch):
    monkeypatch.setattr(storing, "RECORDED_AT_ONCE", 1)
    make_shop(url="https://www.norvik.example/")

    import_feed(rss(variant("s", 10), rss_item("mug"), variant("l", 14)))
    import_feed(rss(variant("l", 14), variant("s", 10)))

    assert offers("key", "price") == [("s", 10), ("/mug", 30), ("l", 14)]


def test_a_full_folder_for_temporary_files_is_named(import_feed, monkeypatch):
    def dump(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(spooling._Pickler, "dump", dump)

    with pytest.raises(CommandError, match="temporary files: No space left"):
        import_feed(rss(rss_item()))


@pytest.mark.parametrize("named", ["Pots", None])
def test_imports_that_overlap_make_one_shop(import_feed, named):
    feed = b"name,price\nMug,5 EUR\nJug,6 EUR"
    begun_earlier = Sellers(named, fallback="Pots")
    import_feed(feed, "--shop", "POTS")

    importing.import_entries(read_feed(feed, Context(timezone.now())), begun_earlier)

    assert offers("shop__name", "name") == [("POTS", "Mug"), ("POTS", "Jug")]


def test_a_new_variant_does_not_take_over_anothers_offer(import_feed):
    make_shop(url="https://www.norvik.example/")

    import_feed(rss(variant("s", 10)))
    import_feed(rss(variant("xs", 6), variant("s", 11)))

    assert offers("key", "price") == [("/jug", 11), ("xs", 6)]


def test_an_old_export_changes_nothing_that_is_known_since(import_feed, tmp_path, capsys):
    import_feed(rss(rss_item("dearer", "20 EUR"), rss_item("gone", "20 EUR")))
    last_week = timezone.now() - timedelta(days=7)
    Offer.objects.update(price_checked_at=last_week, last_seen_at=last_week)
    call_command("export", "offers", output=tmp_path / "old.csv")
    import_feed(rss(rss_item("dearer", "30 EUR")))
    retire(Shop.objects.get(), ["gone"])

    import_feed((tmp_path / "old.csv").read_bytes())

    assert list(Offer.objects.current().values_list("key", "price")) == [("dearer", 30)]
    assert "No newer than what is known: 2." in capsys.readouterr().err


def test_a_price_checked_long_ago_is_not_the_cheapest(import_feed):
    import_feed(
        "shop,name,gtin,price,checked_at\n"
        "North,Norvik K200 kettle,4006381333931,20 EUR,2020-01-31T10:00:00+00:00\n"
        "South,Norvik K200 kettle,4006381333931,30 EUR,\n"
    )

    summary = Offer.objects.first().product.summary
    assert (summary.offer_count, summary.best_shop.name) == (2, "South")


def test_a_feed_cut_short_stores_nothing(import_feed):
    with pytest.raises(CommandError, match=r"No offer was imported.* XML is broken"):
        import_feed(rss(rss_item("a"), rss_item("b"))[:-60])

    assert not Shop.objects.exists()


def test_a_feed_address_is_guarded_but_is_no_crawl():
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /",
        "/moved": redirect("/feed"),
        "/feed": rss(rss_item()),
    }
    with Site(pages) as site:
        with pytest.raises(CommandError, match="private address"):
            call_command("import_feed", f"{site.url}feed")
        call_command("import_feed", f"{site.url}moved", "--allow-private")

    assert offers("price") == [(30,)]
    assert site.targets == ["/moved", "/feed"]


def test_a_small_size_is_not_the_cheapest_offer_of_a_large_one(import_feed):
    import_feed(
        "shop,name,size,price\n"
        "North,Norvik XP300 memory card,64 GB,9 EUR\n"
        "South,Norvik XP300 memory card,128 GB,14 EUR\n"
        "West,Norvik XP300 memory card 128 GB,128GB,15 EUR\n"
    )

    north, south, west = Offer.objects.order_by("pk")
    assert north.product != south.product == west.product
    assert west.name == "Norvik XP300 memory card 128 GB"


def test_a_feeds_shop_that_is_registered_later_keeps_its_offers(import_feed):
    feed = rss(variant("s", 10), rss_item("mug"), variant("l", 14))
    import_feed(feed)

    shop, is_new = register_shop("www.norvik.example", name="Norvik")
    page = Reading(name="Mug", price=Decimal(28), currency="EUR")
    record_readings(shop, {"/mug": page}, Origin.PAGE)

    assert (Shop.objects.get().name, is_new) == ("Norvik", True)
    assert offers("key", "price") == [("s", 10), ("/mug", 28), ("l", 14)]
    import_feed(feed)
    assert Offer.objects.count() == 3
