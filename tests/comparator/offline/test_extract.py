import json

import pytest
from django.core.management import CommandError, call_command

from extraction.page import MAX_PAGE_BYTES
from tests.extraction.wrappers.shops import goods, render


@pytest.fixture
def shop(tmp_path):
    folder = tmp_path / "shop"
    folder.mkdir()
    for number in range(6):
        (folder / f"{number}.html").write_text(render(goods(number)), encoding="utf-8")
    return folder


@pytest.fixture
def extract(tmp_path):
    def run(*arguments):
        call_command("extract", *map(str, arguments), "-o", str(tmp_path / "out.jsonl"))
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]

    return run


def price_sources(rows):
    return [row["sources"].get("price", {}).get("source") for row in rows]


def test_a_folder_is_learned_first_unless_each_is_given(shop, extract):
    learned, alone = extract(shop), extract(shop, "--each")

    assert [row["price"] for row in learned] == [f"{goods(n).price:.2f}" for n in range(6)]
    assert (learned[0]["file"], learned[0]["mpn"]) == (str(shop / "0.html"), None)
    assert set(price_sources(learned)) == {"trinity"}
    assert set(price_sources(alone)) == {"text"}


def test_too_few_pages_are_read_alone(shop, extract):
    assert price_sources(extract(shop / "0.html", shop / "1.html")) == ["text", "text"]


def test_each_template_in_a_folder_gets_its_wrapper(shop, extract):
    for number in range(6, 11):
        html = render(goods(number)).replace('class="', 'class="new-')
        (shop / f"new{number}.html").write_text(html, encoding="utf-8")

    assert price_sources(extract(shop)) == ["trinity"] * 11


@pytest.mark.parametrize("method", ["trinity", "tree"])
def test_a_saved_wrapper_reads_its_own_template_only(shop, extract, tmp_path, method):
    saved, own, foreign = (tmp_path / name for name in ("wrapper.json", "a.html", "b.html"))
    own.write_text(render(goods(30)), encoding="utf-8")
    foreign.write_text("<h1>Fan</h1><p>$5.00</p><button>Add to cart</button>")

    call_command("learn", str(shop), "--method", method, "-o", str(saved))

    rows = extract(own, foreign, "--wrapper", saved)
    assert [(row["name"], row["price"]) for row in rows] == [
        ("Blender E30", "234.85"),
        (None, None),
    ]


def test_addresses_come_from_the_table(shop, extract, tmp_path):
    (tmp_path / "urls.csv").write_text("File;URL\nshop\\0.html;https://shop.test/kettle\n")

    rows = extract(shop, "--urls", tmp_path / "urls.csv")

    assert [row["url"] for row in rows[:2]] == ["https://shop.test/kettle", None]


def test_records_are_listed_with_their_learner(tmp_path, extract):
    card = '<li class="card"><a href="/goods/{0.sku}">{0.name}</a><p>€{0.price:.2f}</p></li>'
    cards = "".join(card.format(goods(number)) for number in range(5))
    (tmp_path / "list.html").write_text(f"<meta charset=utf-8><ul>{cards}</ul>", encoding="utf-8")

    (row,) = extract(tmp_path / "list.html", "--records", "offers", "--method", "tree")

    assert (row["method"], len(row["records"])) == ("tree", 5)
    assert (row["records"][0]["name"], row["records"][0]["price"]) == ("Kettle A0", "20.95")


def test_an_oversized_page_fails_the_run_but_not_the_other_pages(shop, extract, tmp_path, capsys):
    (shop / "big.html").write_bytes(b" " * (MAX_PAGE_BYTES + 1))

    with pytest.raises(CommandError, match="1 of the pages"):
        extract(shop)

    assert "big.html: The page is larger" in capsys.readouterr().err
    assert (tmp_path / "out.jsonl").read_text(encoding="utf-8").count(
        '"currency": "EUR", "old'
    ) == 6


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        (["missing"], "no file or folder", 2),
        (["shop", "--method", "pat"], "goes with --records", 2),
        (["shop", "--wrapper", "shop/0.html"], "not JSON", 1),
    ],
)
def test_bad_calls_are_explained(shop, extract, monkeypatch, arguments, message, status):
    monkeypatch.chdir(shop.parent)

    with pytest.raises(CommandError, match=message) as refusal:
        extract(*arguments)

    assert refusal.value.returncode == status


def test_slots_are_printed_whether_named_or_not(shop, extract, tmp_path):
    call_command("learn", str(shop), "-o", str(tmp_path / "wrapper.json"))

    (row,) = extract(shop / "1.html", "--wrapper", tmp_path / "wrapper.json", "--slots")

    assert (row["slots"]["price"], row["slots"]["slot1"]) == ("€28.08", "Toaster B1 | Corner Shop")
    with pytest.raises(CommandError, match="--slots goes with --wrapper"):
        extract(shop, "--slots")
