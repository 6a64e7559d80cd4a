from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from comparator.alerts.models import ConfirmedAddress
from comparator.catalogue.categories.editing import delete_category, merge_category
from comparator.catalogue.models import Category, ProductSummary
from comparator.core.models import Blob
from comparator.reports import building, selection
from comparator.reports.building import build_waiting
from comparator.reports.formats import FORMATS
from comparator.reports.mailing import mail_due_reports
from comparator.reports.models import Build, SavedReport
from tests.comparator.reports.fetching import csv_rows


def limit_pdf(monkeypatch, **limits):
    monkeypatch.setitem(FORMATS, "pdf", replace(FORMATS["pdf"], **limits))


def test_a_report_past_its_formats_limit_is_refused_with_advice(client, market, monkeypatch):
    limit_pdf(monkeypatch, max_rows=1)
    answer = client.get("/reports/cheapest.pdf")

    assert answer.status_code == 400 and "choose CSV" in answer.text


def test_a_large_report_is_built_in_the_background_and_kept_for_a_day(client, market, monkeypatch):
    limit_pdf(monkeypatch, max_rows_while_waiting=1)
    progress = client.get("/reports/cheapest.pdf").url
    assert "0 of 2 rows" in client.get(progress).text

    build_waiting()
    assert "ready" in client.get(progress).text
    assert client.get(f"{progress}file/").getvalue().startswith(b"%PDF")

    Build.objects.update(created_at=timezone.now() - timedelta(days=2))
    build_waiting()
    assert not Build.objects.exists() and not Blob.objects.exists()


@pytest.fixture
def saved(admin_client, admin_user, market):
    ConfirmedAddress.objects.create(user=admin_user, address=admin_user.email)
    admin_client.post("/reports/cheapest/save/?q=radio", {"format": "csv", "every_days": 7})
    return SavedReport.objects.get()


def test_a_saved_report_is_mailed_once_a_period_until_unsubscribed(saved, mailbox, client):
    mail_due_reports()
    mail_due_reports()

    [message] = mailbox.messages
    [attachment] = message.iter_attachments()
    assert "Radio" in attachment.get_content() and "Чайник" not in attachment.get_content()
    assert (SavedReport.objects.get().due_at - timezone.now()).days == 6
    client.post(mailbox.last_link("unsubscribe"))
    assert not SavedReport.objects.exists()


def test_a_saved_report_follows_a_merged_category_and_says_once_that_it_is_gone(saved, mailbox):
    old, new = (Category.objects.create(name=name) for name in ("Audio", "Tech"))
    SavedReport.objects.update(query=f"category={old.pk}")

    merge_category(new, old)
    mail_due_reports()
    delete_category(new)
    for _ in range(2):
        SavedReport.objects.update(due_at=timezone.now())
        mail_due_reports()

    report, notice = mailbox.messages
    assert "Category: Tech" in report.get_body().get_content()
    assert notice["Subject"] == "A saved report could not be sent"


def test_a_failed_mail_is_shown_and_due_again_soon(saved, mailbox, admin_client):
    mailbox.is_refusing = True
    mail_due_reports()

    assert "could not be sent" in admin_client.get("/reports/").text
    assert SavedReport.objects.get().due_at < timezone.now() + timedelta(hours=2)


def test_nothing_is_saved_for_an_unconfirmed_address(admin_client, market):
    admin_client.post("/reports/cheapest/save/", {"format": "csv", "every_days": 1})

    assert not SavedReport.objects.exists()


def test_a_request_does_not_wait_for_a_whole_catalogue_to_catch_up(client, market, monkeypatch):
    ProductSummary.objects.update(valid_until=timezone.now())
    monkeypatch.setattr(building, "MOST_REFRESHED_WHILE_WAITING", 2)
    refused = client.get("/reports/cheapest.csv")
    assert refused.status_code == 429 and "brought up to date" in refused.text

    monkeypatch.undo()
    assert len(csv_rows(client, "cheapest")) == 2


@pytest.mark.parametrize("name", ["cheapest", "matrix", "changes", "shops", "reviews", "catalogue"])
def test_a_large_selection_gives_the_same_rows(client, market, monkeypatch, name):
    small = csv_rows(client, name)
    monkeypatch.setattr(selection, "MANY_PRODUCTS", 1)

    assert small and csv_rows(client, name) == small
    assert ("too large to sum up" in client.get(f"/reports/{name}/").text) == (name != "shops")


def test_changes_keep_to_their_filters_in_a_large_selection(client, market, monkeypatch):
    filters = [{"q": "Чайник"}, {"q": "radio"}, {"shop": market.near.pk}, {"shop": market.far.pk}]
    small = [csv_rows(client, "changes", **narrowed) for narrowed in filters]
    monkeypatch.setattr(selection, "MANY_PRODUCTS", 0)

    assert [csv_rows(client, "changes", **narrowed) for narrowed in filters] == small
    assert list(map(len, small)) == [2, 0, 2, 0]
