"""A price list that is sent again: the same shop, the same offers, and a way back."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from comparator.catalogue import shop_jumps
from comparator.catalogue.models import Offer, PriceObservation, ProductSummary
from comparator.catalogue.recording import Origin, record_readings
from comparator.catalogue.rescoping import apply_changed_scopes
from comparator.catalogue.summaries import refresh_expired_summaries, refresh_summaries
from comparator.core.models import SiteSettings
from comparator.imports import storing
from comparator.imports.models import FeedSource, FileImport, ImportStep
from comparator.imports.running import forget_old_imports
from comparator.shops.models import Shop
from extraction.values import Reading
from tests.extraction.test_tables import workbook
from tests.factories import make_shop

pytestmark = pytest.mark.django_db

FIRST = "sku,name,price\nA,Mug,5.00\nB,Jug,9.00\nC,Urn,20.00\n"
NETWORK = (
    "aw_deep_link,product_name,aw_product_id,search_price,merchant_name,merchant_deep_link\n"
    "https://track.example/1,Kettle,1,20,Pots Ltd,https://pots.example/k\n"
    "https://track.example/2,Pan,1,30,Pans Inc,\n"
)


@pytest.fixture
def send(tmp_path):
    def run(content, *arguments, name="prices.csv"):
        (tmp_path / name).write_text(content)
        call_command("import_feed", tmp_path / name, "--currency", "EUR", *arguments)

    return run


def current(*fields):
    return list(Offer.objects.current().order_by("pk").values_list(*fields or ("name", "price")))


def everything():
    return [
        list(model.objects.order_by("pk").values()) for model in (Offer, PriceObservation, Shop)
    ]


@pytest.mark.parametrize("name", ["prices (1).csv", "Copy of prices.csv", "prices_2031-05-01.csv"])
def test_a_saved_copy_with_a_reworded_row_is_the_same_shops_same_offer(send, name):
    send(FIRST)
    send(FIRST.replace("Mug,5", "Coffee mug,6"), name=name)

    assert current("shop__name", "name", "price")[0] == ("prices", "Coffee mug", 6)
    assert Offer.objects.count() == 3


def test_only_a_complete_list_removes_offers_and_never_for_a_bad_row(send):
    send(FIRST)
    second = "sku,name,price\nA,Mug,5.00\nB,Jug,ask\n"
    send(second)
    assert len(current()) == 3

    send(second, "--complete")

    assert current() == [("Mug", 5), ("Jug", 9)]
    assert ProductSummary.objects.exclude(best_offer=None).count() == 2


def test_one_of_several_sheets_with_offers_is_no_whole_range(send, tmp_path):
    send(FIRST)
    header, mug, jug, _ = (line.split(",") for line in FIRST.splitlines())
    path = tmp_path / "prices.xlsx"
    arguments = ("import_feed", path, "--currency", "EUR", "--complete")

    path.write_bytes(workbook([header, mug], [header, jug]))
    with pytest.raises(CommandError, match="'Sheet1', 'Sheet2' each have a table"):
        call_command(*arguments)
    assert len(current()) == 3

    path.write_bytes(workbook([header, mug, jug], [["Prices hold until May"]]))
    call_command(*arguments)
    assert current() == [("Mug", 5), ("Jug", 9)]


def test_a_cut_list_changes_nothing(send):
    send(FIRST)
    before = everything()

    with pytest.raises(CommandError, match="cut short"):
        send("sku,name,price\nA,Mug,4.00\nB,Jug,15", "--complete")

    assert everything() == before


def test_a_list_for_a_crawled_shop_updates_its_offers(send):
    shop = make_shop("Pots", url="https://pots.example/")
    said = {"/a": {"sku": "A"}, "/b": {"gtin": "4006381333931"}, "/c": {}, "/d": {"sku": "D"}}
    pages = {
        key: Reading(url=f"{shop.url}{key[1:]}", name=name, price=Decimal(7), currency="EUR", **own)
        for (key, own), name in zip(said.items(), ["Mug", "Jug", "Urn", "Pot"], strict=True)
    }
    record_readings(shop, pages, Origin.PAGE)
    rows = "A,,MUG 0.3L,5\n,4006381333931,JUG 1L,6\n,,urn,8\nE,,Pot,9\n"

    send(f"sku,ean,name,price\n{rows}", "--shop", "Pots")

    assert current("key", "price")[:4] == [("/a", 5), ("/b", 6), ("/c", 8), ("/d", 7)]
    assert (current("url")[0], len(current())) == (("https://pots.example/a",), 5)


def test_a_dry_run_shows_the_mapping_and_the_changes_and_stores_nothing(send, capsys):
    send(FIRST)
    before = everything()
    second = "sku,name,price,Lead\nA,Mug,5.00,\nB,Jug,8.00,\nD,Pot,3.00,sold out\n"

    send(second, "--dry-run", "--complete", "--map", "brand=")

    shown = capsys.readouterr()
    assert "  price = price\n" in shown.out
    assert "Ignored: Lead\n" in shown.out
    assert "prices | Jug | 8.00 EUR" in shown.out
    assert "Added: 1. Changed: 1. Removed: 1. Unchanged: 1." in shown.out
    assert "Warning: Ignored, though it looks like stock: 'Lead'." in shown.err
    assert everything() == before
    assert (FileImport.objects.count(), FeedSource.objects.count()) == (1, 0)


def test_corrections_are_remembered_for_their_shop_alone(send):
    text = "Ware,Geld,Lager\nMug,5,K\n"
    corrections = ("--map", "name=Ware", "--map", "price=geld", "--word", "K=out_of_stock")
    send(text, "--shop", "Pots", *corrections)

    send(text.replace("5", "6"), "--shop", "pots", name="other.csv")

    assert current("price", "availability") == [(6, "out_of_stock")]
    with pytest.raises(CommandError, match=r"Choose one of: Ware, Geld, Lager\. Use --map"):
        send(text, "--shop", "Pans")
    with pytest.raises(CommandError, match="no column 'geld'"):
        send("Ware,Preis\nMug,7\n", "--shop", "Pots")


def test_a_network_makes_a_shop_for_each_advertiser_with_the_paid_link_apart(send):
    make_shop("pots.example", url="https://pots.example/")

    send(NETWORK)

    assert current("shop__name", "url", "paid_url") == [
        ("pots.example", "https://pots.example/k", "https://track.example/1"),
        ("Pans Inc", "https://track.example/2", "https://track.example/2"),
    ]


def test_the_choice_of_advertisers_is_remembered(send):
    send(NETWORK, "--advertiser", "pans inc")
    send(NETWORK)
    assert current("shop__name") == [("Pans Inc",)]

    send(NETWORK, "--advertiser", "*")
    assert len(current()) == 2


def test_unchanged_rows_are_renewed_without_being_recorded_again(send, monkeypatch):
    send(FIRST)
    [(first_read,)] = set(current("price_checked_at"))
    page = Reading(name="Urn", price=Decimal(22), currency="EUR")
    record_readings(Shop.objects.get(), {"C|Urn": page}, Origin.PAGE)
    recorded, record_items = [], storing.record_items

    def spy(shop, items, *arguments):
        recorded.extend(reading.name for reading in items.values())
        return record_items(shop, items, *arguments)

    monkeypatch.setattr(storing, "record_items", spy)
    send(FIRST.replace("9.00", "8.00"))

    assert recorded == ["Jug", "Urn"]
    assert current() == [("Mug", 5), ("Jug", 8), ("Urn", 20)]
    assert all(checked_at > first_read for (checked_at,) in current("price_checked_at"))


@pytest.mark.parametrize("days_since", [2, 4])
def test_an_unchanged_list_keeps_its_offers_ranked_until_any_of_them_goes_stale(send, days_since):
    row = "name,gtin,price\nNorvik K200 kettle,4006381333931,{}\n"
    send(row.format(20), "--shop", "Pots")
    send(row.format(25), "--shop", "Pans")
    for shop, days in (("Pots", days_since), ("Pans", 1)):
        then = timezone.now() - timedelta(days=days)
        Offer.objects.filter(shop__name=shop).update(price_checked_at=then)
    refresh_summaries(Offer.objects.values_list("product", flat=True))

    send(row.format(20), "--shop", "Pots")

    summary = ProductSummary.objects.get()
    assert summary.best_shop.name == "Pots"
    assert timedelta() <= then + timedelta(days=3) - summary.valid_until < timedelta(minutes=1)


def test_an_unchanged_row_is_recorded_if_its_offer_has_lost_what_it_says(send):
    send("name,price,shipping\nMug,5,3\n")
    Offer.objects.update(shipping=None)

    send("name,price,shipping\nMug,5,3\n")

    assert current("shipping") == [(3,)]


def test_imports_are_undone_one_after_another(send):
    send(f"{FIRST}E,Pan,30.00\nF,Lid,4.00\n")
    before = everything()
    send(
        "sku,name,price\nA,Mug,4.00\nB,Jug,0.90\nD,Pot,3.00\nE,Pan,30.00\nF,Lid,4.00\n",
        "--complete",
    )
    assert Offer.objects.get(name="Jug").is_held

    call_command("undo_import")

    assert everything() == before
    assert sorted(ProductSummary.objects.values_list("price", flat=True)) == [4, 5, 9, 20, 30]
    call_command("undo_import")
    assert everything() == [[], [], []]
    assert not ProductSummary.objects.exists()
    with pytest.raises(CommandError, match="no such import"):
        call_command("undo_import")


def test_undoing_leaves_what_was_read_since(send, capsys):
    send(FIRST)
    first = FileImport.objects.get()
    send("sku,name,price\nA,Mug,4.00\n")

    call_command("undo_import", first.pk)

    assert current() == [("Mug", 4)]
    assert "2 new offers deleted" in capsys.readouterr().err


def test_an_old_import_keeps_its_result_but_not_its_steps(send):
    send(FIRST)
    forget_old_imports()
    assert ImportStep.objects.exists()

    FileImport.objects.update(created_at=timezone.now() - timedelta(days=31))
    forget_old_imports()

    assert not FileImport.objects.get().can_be_undone


@pytest.mark.parametrize(
    ("header", "live", "ended"),
    [
        ("sku,name,price,status", "active", "archived"),
        ("sku,name,price,expiration_date", "", "2001-01-31"),
        ("ID,Name,Regular price,Sale price,Published,Type", ",1,simple", ",2,simple"),
    ],
)
def test_a_row_that_is_no_longer_for_sale_removes_its_offer_alone(send, header, live, ended):
    send(f"{header}\n1,Mug,5,{live}\n2,Jug,9,{live}\n3,Urn,20,{live}\n")

    send(f"{header}\n1,Mug,5,{ended}\n2,Jug,8,{ended}\n2,Jug,9,{live}\n4,Urn,7,{ended}\n")

    assert current() == [("Jug", 9), ("Urn", 20)]
    call_command("undo_import")
    assert len(current()) == 3


@pytest.mark.parametrize(
    ("heading", "arguments", "taken"),
    [("Price inc. VAT", [], "Pans"), ("Price exc. VAT", ["--shop", "Pots"], "Pots")],
)
def test_a_headings_tax_must_fit_each_rows_own_shop(send, heading, arguments, taken):
    make_shop("Pots", tax_rate=20)

    send(f"shop,name,{heading}\nPots,Mug,5\nPans,Mug,6\n", *arguments)

    assert current("shop__name") == [(taken,)]


def test_shipping_in_another_currency_is_not_taken_for_the_prices(send):
    send("name,price,Shipping (USD)\nMug,5,3\n")

    assert current("shipping") == [(None,)]


def test_a_quantity_may_be_grouped_by_a_no_break_space(send):
    send("name;price;quantity\nMug;5;1\u202f500\nJug;9;2\xa0000\n")

    assert current("availability") == [("in_stock",), ("in_stock",)]


def test_a_long_list_that_jumps_is_one_question_once_it_is_imported(send, monkeypatch):
    monkeypatch.setattr(shop_jumps, "MANY_HOLDS", 0)
    send(FIRST)

    send("sku,name,price\nA,Mug,0.05\nB,Jug,0.09\nC,Urn,0.20\n")

    refresh_expired_summaries()
    assert [jump.count for jump in shop_jumps.shop_jumps()] == [3]
    assert sorted(ProductSummary.objects.values_list("price", flat=True)) == [5, 9, 20]


def test_a_row_that_turns_bad_still_gives_its_bad_news(send, capsys):
    header = "sku,name,price,availability,condition\n"
    send(header + "".join(f"{n},Mug {n},5,in stock,new\n" for n in "ABCDE"))
    capsys.readouterr()

    send(
        f"{header}A,Mug A,0,sold out,new\nB,Mug B,sold out,,new\nC,Mug C,5,in stock,Fine\n"
        "D,Mug D,ask,in stock,new\nE,Mug E,5,in stock,new\n"
    )

    assert current("sku", "availability") == [
        ("A", "out_of_stock"),
        ("B", "out_of_stock"),
        ("D", "in_stock"),
        ("E", "in_stock"),
    ]
    assert "keep an earlier price until it is stale: 1." in capsys.readouterr().err


def test_an_undo_brings_back_nothing_that_the_scope_has_left_out_since(send):
    send(FIRST)
    send("sku,name,price\nA,Mug,5.00\n", "--complete")
    SiteSettings.objects.update_or_create(pk=1, defaults={"unwanted_words": "urn"})

    call_command("undo_import")
    apply_changed_scopes()

    assert current() == [("Mug", 5), ("Jug", 9)]
