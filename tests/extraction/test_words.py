import tomllib
from importlib.resources import files

import pytest

from extraction.page import parse_page
from extraction.words import (
    exact_labels,
    is_hidden,
    is_struck,
    labels,
    read_availability,
    read_condition,
    read_rating,
)


def element(html):
    return parse_page(html).root.get_element_by_id("it")


def list_names(language):
    file = files("extraction.words").joinpath(f"languages/{language}.toml")
    return set(tomllib.loads(file.read_text(encoding="utf-8")))


@pytest.mark.parametrize("language", ["de", "fr", "es", "it", "nl", "pt", "pl"])
def test_each_main_language_has_words_for_every_price_trap(language):
    assert list_names(language) >= {
        *("buy", "in_stock", "out_of_stock", "old_price", "saving", "instalment", "member"),
        *("with_tax", "without_tax", "shipping", "used", "on_request", "not_found", "blocked"),
    }


def test_the_longest_phrase_wins_whatever_the_case_and_accents():
    assert labels("NICHT VORRATIG") == {"out_of_stock"}
    assert labels("Non-members") == {"public"}


def test_exact_labels_need_the_whole_text():
    assert exact_labels("Art.-Nr.:") == {"sku"}
    assert exact_labels("Brand of the month") == set()


@pytest.mark.parametrize(
    ("text", "availability"),
    [
        ("https://schema.org/LimitedAvailability", "in_stock"),
        ("out_of_stock", "out_of_stock"),
        ("Only 2 left in stock - order soon", "in_stock"),
        ("Binnenkort weer op voorraad", "out_of_stock"),
        ("Email me when this is in stock", "out_of_stock"),
        ("Available to pre-order", "preorder"),
        ("在庫切れです", "out_of_stock"),
        ("Stockholm", None),
    ],
)
def test_availability(text, availability):
    assert read_availability(text) == availability


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("NewCondition", "new"),
        ("Like new", "used"),
        ("Reconditionné", "refurbished"),
        ("Red", None),
        ("Grade A", "used"),
        ("used_like_new", "used"),
        ("New with tags", "new"),
        ("Velmora K2 (Used) 1.7 l", "used"),
        ("Rack for used coffee pods", None),
        ("Special Occasion Dress", None),
    ],
)
def test_condition(text, condition):
    assert read_condition(text) == condition


@pytest.mark.parametrize(
    ("html", "struck", "hidden"),
    [
        ("<del><b id=it>1</b></del>", True, False),
        ("<p class=oldPrice id=it>1</p>", True, False),
        ("<p class=has-old-price><b id=it>1</b></p>", False, False),
        ("<p class=bold id=it>1</p>", False, False),
        ("<div style='DISPLAY: none'><b id=it>1</b></div>", False, True),
        ("<p class='hidden md:block' id=it>1</p>", False, False),
    ],
)
def test_styling(html, struck, hidden):
    assert (is_struck(element(html)), is_hidden(element(html))) == (struck, hidden)


@pytest.mark.parametrize(
    ("inner", "rating"),
    [
        ("4,5 von 5 Sternen", 4.5),
        ("9/10", 4.5),
        ("★★★☆☆", 3),
        ('<img alt="4 stars">', 4),
        ('<span style="width: 70%"></span>', 3.5),
        ("<i class=star></i>" * 3 + "<i class=star-half></i><i class=star-empty></i>", 3.5),
        ("".join(f'<a title="{stars} stars"></a>' for stars in range(1, 6)), None),
        ("Posted 4/5/2024", None),
    ],
)
def test_rating(inner, rating):
    assert read_rating(element(f"<div id=it>{inner}</div>")) == rating
