"""The shipped catalogues are complete, and an owner can add to them."""

import re

import pytest
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from django.conf import settings
from django.core.management import CommandError, call_command

from comparator.core.catalogues import catalogue_path, fault, forms, read_catalogue
from comparator.core.models import SiteSettings
from comparator.operations.messages import as_po, shoppers_messages
from comparator.reports.contents import ALL_KINDS
from tests.comparator.zone.reading import text, tree

ADVICE = "Run `./run translate --shipped de es fr`, and translate what it adds."


@pytest.fixture(scope="module")
def messages():
    return shoppers_messages()


def keys(catalogue):
    return {(message.context, *forms(message.id)) for message in catalogue if message.id}


def translate(language, translations):
    call_command("translate", language)
    path = catalogue_path(settings.OWN_CATALOGUES, language)
    catalogue = read_catalogue(path)
    for english, translation in translations.items():
        catalogue[english].string = translation
    path.write_bytes(as_po(catalogue))
    return path


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_every_marked_text_is_translated(language, messages):
    catalogue = read_catalogue(catalogue_path(settings.SHIPPED_CATALOGUES, language))

    assert keys(messages) ^ keys(catalogue) == set(), ADVICE
    assert [(each.id, fault(each)) for each in catalogue if each.id and fault(each)] == []


@pytest.mark.parametrize(
    "message",
    [
        Message("Basket", ""),
        Message("Basket", "Korb", flags=["fuzzy"]),
        Message("Go to %(shop)s", "Zu %(laden)s"),
        Message("Go to %(shop)s", "Zum Shop"),
        Message("Save %(share)s", "%(share)s % sparen"),
        Message("<b>Good.</b>", "<b>Gut."),
        Message("Search", 'Die "Suche"'),
        Message(("%(n)s shop", "%(n)s shops"), ("%(n)s Shop", "")),
    ],
)
def test_a_faulty_translation_is_noticed(message):
    assert fault(message)


def test_no_english_is_left_unmarked(admin_client, market, messages, restart):
    """With every translation in Greek letters, only names may be left in Latin ones."""
    catalogue = Catalog("el")
    for each in filter(lambda message: message.id, messages):
        kept = r"(%\(\w+\)[sd]|%[sd]|</?\w+>)|[A-Za-z]"
        greek = tuple(re.sub(kept, lambda found: found[1] or "λ", t) for t in forms(each.id))
        catalogue.add(each.id, greek if each.pluralizable else greek[0], context=each.context)
    path = catalogue_path(settings.OWN_CATALOGUES, "el")
    path.parent.mkdir(parents=True)
    path.write_bytes(as_po(catalogue))
    restart("el")
    SiteSettings(pk=1, language="el", name="Ash").save()
    kettle = market.kettle.pk
    admin_client.post(f"/account/watch/{kettle}/?colour=red", {"target_price": "9"})
    filters = {"history": f"product={kettle}", "basket": f"items={kettle}:1"}
    reports = [f"{n}/?{filters.get(n, f'shop={market.ash.pk}')}" for n in ALL_KINDS]
    account = ["", f"watch/{kettle}/", "login/", "email/", "delete/", "reset/", "confirm/x/"]
    pages = [*market.pages, "/nowhere/", "/search/?min_price=x&attribute=Colour=Red", "/reports/"]
    pages += [f"/reports/{page}" for page in reports] + [f"/account/{page}" for page in account]
    names = "Ash Birch Norvik Brisa kettle toaster Kitchen Kettles kW admin example com EUR"
    formats = "CSV XLSX PDF XML JSON email"
    reviews = "The handle is excellent lid terrible"

    left = {}
    for page in pages:
        root = tree(admin_client.get(page, follow=True))
        said = root.xpath(
            "//text()[not(parent::script)] | //@aria-label | //@placeholder | //@alt"
            " | //meta[@name='description']/@content"
        )
        words = set(re.findall("[A-Za-z]{2,}", " ".join(said)))
        left[page] = words - set(f"{names} {formats} {reviews}".split())

    assert {page: words for page, words in left.items() if words} == {}


@pytest.mark.django_db
def test_an_owner_starts_a_language_and_an_update_keeps_their_work(client, restart, capsys):
    path = translate("it", {"Your basket is empty": "Il carrello è vuoto"})
    catalogue = read_catalogue(path)
    catalogue.delete("Browse products")  # as if a later version had added it
    path.write_bytes(as_po(catalogue))

    call_command("translate", "it")
    restart("it")

    count = len(read_catalogue(path))
    assert f"Left to translate: {count - 1} of {count}." in capsys.readouterr().err
    assert "Browse products" in read_catalogue(path)
    page = text(client.get("/basket/", headers={"Accept-Language": "it-IT,it"}))
    assert "Il carrello è vuoto" in page and "Browse products" in page


def test_an_owners_wording_outranks_ours_unless_it_is_faulty(client, market, german, restart):
    translate("de", {"Add to basket": "Einpacken", "Go to %(shop)s": "Zu %(laden)s"})
    restart("de")

    page = text(client.get(market.kettle.get_absolute_url()))

    assert "Einpacken" in page and "Zu Ash" in page and "Preis beobachten" in page


def test_a_compiled_catalogue_still_outranks_ours(client, german, restart):
    catalogue = Catalog("de")
    catalogue.add("Your basket is empty", "Der Korb ist leer")
    path = catalogue_path(settings.OWN_CATALOGUES, "de").with_suffix(".mo")
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        write_mo(file, catalogue)
    restart("de")

    assert "Der Korb ist leer" in text(client.get("/basket/"))


def test_a_broken_catalogue_is_named_and_pages_go_on(client, german, restart, caplog):
    path = catalogue_path(settings.OWN_CATALOGUES, "de")
    path.parent.mkdir(parents=True)
    path.write_text("Warenkorb = Korb\n")
    restart("de")

    assert "Ihr Warenkorb ist leer" in text(client.get("/basket/"))
    assert str(path) in caplog.text
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("translate", "de")
    assert path.read_text() == "Warenkorb = Korb\n"


def test_an_unknown_language_is_refused():
    with pytest.raises(CommandError, match="no language 'klingon'"):
        call_command("translate", "klingon")
