import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from comparator.core.commands import with_flags
from comparator.core.models import SiteSettings, TextPage
from comparator.shops.registering import register_shop
from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl
from tests.comparator.zone.reading import tree
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


def to_do(admin_client):
    links = tree(admin_client.get("/admin/")).xpath("//*[contains(@class, 'to-do')]//li/a")
    return [link.text for link in links]


def test_the_dashboard_lists_what_needs_doing(admin_client):
    assert to_do(admin_client) == [
        "Give the site its name, country and currency",
        "Add your first shop",
        "Write an imprint and a privacy notice",
    ]
    SiteSettings(pk=1).save()
    TextPage.objects.create(title="Imprint", slug="imprint", text="Kim")
    offer = make_offer(make_product(), shop=make_shop("Ash"))
    assert to_do(admin_client) == []

    offer.problem_reports.create(kind="price")
    offer.shop.visits.create(status="blocked", finished_at=timezone.now())
    make_shop().visits.create(resume_at=timezone.now() - timedelta(hours=1))
    assert to_do(admin_client) == [
        "Visits have waited for minutes. See whether the worker runs",
        "Ash could not be read",
        "Look at 1 report from shoppers",
    ]


def test_admin_pages_speak_plainly_and_commands_name_their_flag(admin_client):
    with Storefront(size=1) as site:
        shop, _ = register_shop(site.url)
        visit = crawl(shop)
    shop.visits.update(offers_found=1, pages_read=1, requests=1, pages_by_kind={"not_found": 1})

    pages = ("/admin/", reverse("admin:console_shop", args=[shop.pk]))
    said = " ".join(w for page in pages for w in tree(admin_client.get(page)).body.itertext())
    said = " ".join(said.split())

    assert "allow a private address" in said and "1 offer found" in said and "Not found" in said
    assert not re.search(r"(?i)\baxes\b|\b1 (offer|page|request)s|--[a-z]|[a-z]_[a-z]", said)
    assert "--allow-private" in with_flags(visit.cause)
