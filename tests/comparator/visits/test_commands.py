import os
import subprocess
import sys
import threading
from collections import Counter
from io import StringIO

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from comparator.catalogue.models import Offer
from comparator.shops.models import Shop
from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import prices
from tests.support.server import Site

pytestmark = pytest.mark.django_db(transaction=True)
LOCAL = ("--delay", "0", "--allow-private")


def test_bad_shops_are_named_and_do_not_stop_the_others():
    messages = StringIO()
    with Site() as closed:
        pass
    with Storefront() as site, pytest.raises(CommandError, match="2 of 3") as failure:
        call_command("crawl", "htp:/oops", closed.url, site.url, *LOCAL, stderr=messages)
    assert failure.value.returncode == 1
    assert "not a web address" in messages.getvalue()
    assert "refused the connection" in messages.getvalue()
    assert Offer.objects.exclude(product=None).count() == 12


@pytest.mark.parametrize("option", ["--depth=-1", "--max-pages=0", "--delay=nan"])
def test_an_impossible_option_is_a_wrong_call(option):
    with pytest.raises(CommandError) as failure:
        call_command("crawl", "https://shop.example/", option)
    assert failure.value.returncode == 2
    assert not Shop.objects.exists()


def test_refresh_names_a_shop_that_is_not_registered():
    messages = StringIO()
    with pytest.raises(CommandError):
        call_command("refresh", "https://shop.example/", stderr=messages)
    assert "not a registered shop" in messages.getvalue()


def test_refresh_finds_a_shop_by_the_address_that_crawl_took():
    messages = StringIO()
    with Storefront(size=4) as site:
        call_command("crawl", site.url, *LOCAL, stderr=StringIO())
        call_command("refresh", f"{site.url}?utm_source=letter", stderr=messages)
    assert "done" in messages.getvalue()


def test_a_folder_of_saved_pages_is_crawled_as_a_shop(tmp_path):
    with Storefront(size=6) as site:
        for item in site.items:
            (tmp_path / f"{item.name}.HTML").write_text(site.product(item), encoding="utf-8-sig")
    for _ in range(2):
        call_command("crawl", str(tmp_path), stderr=StringIO())
    assert prices(Shop.objects.get(name=tmp_path.name)) == site.prices


def test_a_killed_crawl_resumes_without_waiting_for_its_lease():
    database = connection.settings_dict["NAME"]
    url = os.environ.get("DATABASE_URL", "sqlite:///").rpartition("/")[0] + f"/{database}"
    environment = os.environ | {"COMPARATOR_HOME": str(settings.HOME), "DATABASE_URL": url}
    reached, killed = threading.Event(), threading.Event()
    with Storefront() as site:
        fatal = f"/item/{site.items[5].slug}"
        site.pages[fatal] = lambda asked: str(reached.set() or killed.wait(60))
        command = [sys.executable, "-m", "django", "crawl", site.url, *LOCAL]
        environment["DJANGO_SETTINGS_MODULE"] = "comparator.settings"
        with subprocess.Popen(command, env=environment, cwd=settings.PROJECT_DIR) as process:
            reached.wait(60)
            process.kill()
        killed.set()
        del site.pages[fatal]
        lease_until = Shop.objects.get().state.lease_until
        call_command("crawl", stderr=StringIO())
    shop = Shop.objects.get()
    assert prices(shop) == site.prices
    assert shop.visits.get().finished_at < lease_until
    repeated = {target for target, count in Counter(site.targets).items() if count > 1}
    assert repeated - {"/robots.txt"} == {fatal}
