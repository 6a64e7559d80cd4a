from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.core.models import Blob
from comparator.imports import tasks
from comparator.imports.jobs import MAX_ATTEMPTS
from comparator.imports.models import FileImport
from comparator.shops.models import Shop
from tests.extraction.feeds.samples import rss, rss_item
from tests.support.server import Site

pytestmark = pytest.mark.django_db

ADD = "/admin/imports/fileimport/add/"


def upload(client, content, kind="offers", **fields):
    return client.post(
        ADD, {"kind": kind, "file": SimpleUploadedFile("list.csv", content), **fields}
    )


def run_and_confirm(client, page):
    tasks.run_next_import()
    form = client.get(page).context["form"]
    shown = {field.name: field.value() for field in form if field.value()}
    client.post(page, shown | {"import": ""})
    tasks.run_next_import()


def test_an_upload_is_imported_by_a_task_and_its_result_shown_as_text(admin_client):
    page = upload(admin_client, b"name,price\nMug,5\nJug,<b>x</b>", currency="eur").url
    assert "Refresh" in admin_client.get(page)

    run_and_confirm(admin_client, page)

    shown = admin_client.get(page)
    assert "Refresh" not in shown
    assert "Imported 1 offer (1 new) for list." in shown.text
    assert "Line 3: &#x27;&lt;b&gt;x" in shown.text
    assert Offer.objects.get().product is not None
    assert not Blob.objects.exists()


def test_shops_are_added_from_an_upload(admin_client):
    upload(admin_client, b"url\npots.example", kind="shops")

    tasks.run_next_import()

    assert Shop.objects.get().url == "https://pots.example/"


def test_a_file_or_an_address_is_needed(admin_client):
    assert "either a file or a feed address" in admin_client.post(ADD, {"kind": "offers"}).text


def test_a_visitor_cannot_import(client):
    assert "login" in upload(client, b"url\npots.example", kind="shops").url
    assert not FileImport.objects.exists()


def test_deleting_a_waiting_import_deletes_its_upload(admin_client):
    upload(admin_client, b"name,price\nMug,5")

    FileImport.objects.all().delete()

    assert not Blob.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_an_address_that_is_to_be_read_regularly_becomes_the_shops_feed(admin_client):
    with Site({"/feed": rss(rss_item())}) as site:
        asked = {"kind": "offers", "url": f"{site.url}feed", "repeat": "on", "allow_private": "on"}
        run_and_confirm(admin_client, admin_client.post(ADD, asked).url)
        site.pages["/feed"] = rss(rss_item(price="25 EUR"))

        call_command("refresh")

    assert Shop.objects.get().feed_url == f"{site.url}feed"
    assert Offer.objects.get().price == 25


@pytest.mark.parametrize(("attempts", "status"), [(1, "done"), (MAX_ATTEMPTS, "failed")])
def test_an_import_that_lost_its_worker_is_taken_up_again_a_few_times(
    admin_client, attempts, status
):
    upload(admin_client, b"name,price\nMug,5 EUR")
    in_a_minute = timezone.now() + timedelta(minutes=1)
    FileImport.objects.update(status="running", attempts=attempts, claimed_until=in_a_minute)
    tasks.run_next_import()
    assert FileImport.objects.get().status == "running"

    FileImport.objects.update(claimed_until=timezone.now())
    tasks.run_next_import()

    assert FileImport.objects.get().status == status


def test_a_feed_of_several_shops_does_not_become_the_first_ones(admin_client):
    with Site({"/feed": rss(rss_item(), rss_item("j", link="https://pots.example/j"))}) as site:
        asked = {"kind": "offers", "url": f"{site.url}feed", "repeat": "on", "allow_private": "on"}
        run_and_confirm(admin_client, admin_client.post(ADD, asked).url)

    assert list(Shop.objects.values_list("feed_url", flat=True)) == ["", ""]
    assert "not be read regularly" in FileImport.objects.get().summary


def test_a_preview_that_is_answered_twice_or_from_a_stale_tab_imports_once(admin_client):
    page = upload(admin_client, b"shop,name,price\nA,Mug,5 EUR\nB,Jug,6 EUR\n").url
    tasks.run_next_import()
    form = admin_client.get(page).context["form"]
    stale = {field.name: field.value() for field in form if field.value()} | {"import": ""}
    admin_client.post(page, stale | {"advertisers": ["B"]})
    tasks.run_next_import()

    assert "has moved on" in admin_client.post(page, stale, follow=True).text
    assert not Offer.objects.exists()
    run_and_confirm(admin_client, page)
    assert "has moved on" in admin_client.post(page, stale, follow=True).text
    assert list(Offer.objects.values_list("name", flat=True)) == ["Jug"]


def test_a_running_import_shows_its_progress(admin_client):
    page = upload(admin_client, b"name,price\nMug,5\n").url

    FileImport.objects.get().report_progress("Stored 200 of 900 offers.")

    assert "Stored 200 of 900 offers." in admin_client.get(page).text
