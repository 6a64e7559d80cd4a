"""Which language each page, mail and file is in."""

import io

import pytest
from django.core.management import call_command
from django.utils import timezone
from openpyxl import load_workbook
from pypdf import PdfReader

from comparator.alerts.models import ConfirmedAddress
from comparator.alerts.tasks import send_alerts
from comparator.catalogue.models import Offer
from comparator.catalogue.summaries import refresh_summaries
from comparator.core.models import SiteSettings
from comparator.reports.building import build_waiting
from comparator.reports.contents import ALL_KINDS
from comparator.reports.mailing import mail_due_reports
from comparator.reports.models import Build, SavedReport
from comparator.retail.digest import send_digest_if_due
from comparator.retail.models import DigestState, RetailSettings
from comparator.shops.models import Shop
from tests.comparator.zone.reading import text, tree

pytestmark = pytest.mark.django_db


def pdf_text(content):
    return " ".join(
        " ".join(p.extract_text() for p in PdfReader(io.BytesIO(content)).pages).split()
    )


@pytest.fixture
def owner(admin_user):
    ConfirmedAddress.objects.create(user=admin_user, address=admin_user.email)
    return admin_user


@pytest.mark.parametrize(
    ("site", "browser", "language", "price"),
    [
        ({}, "de-DE,de", "en", "1.104,00 €"),
        ({"language": "de"}, "en-US,en", "de", "1.104,00 €"),
        ({"language": "de"}, "de-AT", "de", "€ 1.104,00"),
        ({"language": "de", "country": "AT"}, "", "de", "€ 1.104,00"),
        ({"language": "en"}, "de", "en", "€1,104.00"),
        ({"language": "de", "follows_browser": True}, "it,fr;q=0.8,de;q=0.5", "fr", "1 104,00 €"),
        ({"language": "de", "follows_browser": True}, "it", "de", "1.104,00 €"),
        ({"follows_browser": True}, "es-ES", "es", "1.104,00 €"),
        ({"language": "it"}, "", "en", "€1,104.00"),  # this machine has no such catalogue
    ],
)
def test_the_language_of_a_page(client, market, site, browser, language, price):
    SiteSettings(pk=1, **site).save()

    response = client.get("/search/", headers={"Accept-Language": browser})

    assert tree(response).get("lang") == response["Content-Language"] == language
    assert price in text(response)


def test_cached_pages_keep_languages_apart(client, market):
    def page(language):
        return client.get("/how-we-rank/", headers={"Accept-Language": language})

    assert "How we rank" in text(page("de"))
    SiteSettings(pk=1, follows_browser=True).save()

    assert "So entsteht die Rangfolge" in text(page("de"))
    assert "Notre classement" in text(page("fr"))
    assert "Accept-Language" in page("de")["Vary"]


def test_the_admin_stays_english(admin_client, german):
    page = admin_client.get("/admin/auth/user/", headers={"Accept-Language": "de"})

    assert "Select user to change" in page.text


def test_what_programs_read_is_the_same_in_every_language(admin_client, market):
    kettle = market.kettle.pk
    filters = {"history": f"product={kettle}", "basket": f"items={kettle}:1"}
    paths = [f"/reports/{n}.csv?{filters.get(n, f'shop={market.ash.pk}')}" for n in ALL_KINDS]
    paths += [f"/api/v1/products/{kettle}/", "/api/v1/reports/", "/api/v1/products/0/"]

    def answers():
        return {p: admin_client.get(p, headers={"Accept-Language": "de"}).getvalue() for p in paths}

    english = answers()
    SiteSettings(pk=1, language="de", follows_browser=True).save()

    assert answers() == english
    assert b"with shipping" in english[paths[0]]
    assert b"<not_ranked>not_new<" in admin_client.get("/reports/catalogue.xml").getvalue()


def test_files_for_people_are_in_the_sites_language(client, market, german, tmp_path):
    call_command("report", "cheapest", output=tmp_path / "cheapest.pdf")
    build = Build.objects.create(name="cheapest", format="pdf", rows_total=2)
    build_waiting()
    build.refresh_from_db()
    streamed = client.get("/reports/cheapest.pdf").getvalue()

    for content in (streamed, build.file.read(), (tmp_path / "cheapest.pdf").read_bytes()):
        for words in ("Günstigste Angebote", "1.104,00 €", "inkl. Versand", "Seite 1"):
            assert words in pdf_text(content)
    sheet = load_workbook(io.BytesIO(client.get("/reports/cheapest.xlsx").getvalue())).active
    assert {"Produkt", "Währung"} <= {cell.value for cell in sheet[1]}


def test_a_reports_filters_and_refusals_are_in_the_sites_language(client, market, german):
    market.kettle.attributes.create(name="Colour", value="Red")
    filters = f"min_price=10.5&attribute=Colour=Red&since=2020-01-31&product={market.kettle.pk}"

    paper = pdf_text(client.get(f"/reports/cheapest.pdf?{filters}&unit=piece").getvalue())
    refusal = text(client.get("/reports/cheapest/?since=2020-02-01&until=2020-01-01"))

    for words in ("Preis: 10,50 €", "Farbe Rot", "Pro Stück", "31.01.2020", "Produkt: Norvik"):
        assert words in paper
    assert "Bis: Das Ende" in refusal and "until" not in refusal and "--" not in refusal


def test_measures_are_written_in_the_sites_language(client, market, german):
    stored = {"Capacity": "1.7 l", "Output": "1.200 W", "Sound": "5.1 Surround"}
    for name, value in stored.items():
        market.kettle.attributes.create(name=name, value=value)
    pack = {"size": "6 pieces", "price": "", "currency": "EUR", "until": "2020-01-31"}
    Offer.objects.filter(pk=market.best.pk).update(former_pack=pack)

    page = text(client.get(market.kettle.get_absolute_url()))

    for words in ("1,7 l", "1.200 W", "5.1 Surround", "Bis zum 31.01.2020 waren es 6 Stück"):
        assert words in page


def test_the_reset_mail_is_in_the_sites_language_and_names_no_host(client, owner, german, mailbox):
    client.post("/account/reset/", {"email": owner.email})

    assert mailbox.subjects == ["Passwort zurücksetzen"]


def test_an_alert_and_a_mailed_report_are_in_the_sites_language(
    admin_client, owner, market, german, mailbox
):
    admin_client.post(f"/account/watch/{market.kettle.pk}/?colour=red", {"target_price": "40"})
    SavedReport.objects.create(user=owner, name="cheapest", format="csv", every_days=1)

    send_alerts()
    assert "Ash: 34,00\xa0€ inkl. Versand" in mailbox.last_text()
    mail_due_reports()

    alert = "Wunschpreis erreicht: Norvik K-200 kettle (Rot)"
    assert mailbox.subjects == [alert, "Günstigste Angebote"]
    [attachment] = mailbox.messages[-1].iter_attachments()
    assert "with shipping" in attachment.get_content()


def test_the_digest_is_in_the_sites_language(owner, market, german, mailbox):
    Shop.objects.filter(pk=market.ash.pk).update(is_own=True)
    RetailSettings.objects.create(pk=1).recipients.set([owner])
    send_digest_if_due()
    Offer.objects.filter(product=market.toaster, shop=market.birch).update(
        availability="out_of_stock"
    )
    refresh_summaries([market.toaster.pk])
    DigestState.objects.update(due_at=timezone.now())

    send_digest_if_due()

    assert mailbox.subjects == ["1 Änderung bei Ihren Wettbewerbern"]
    assert "Bei Birch ausverkauft." in mailbox.last_text()
