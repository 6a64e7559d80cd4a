"""Every route, by every method, as a visitor, a shopper, another shopper and staff."""

import re
from decimal import Decimal

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from rest_framework.authtoken.models import Token

from comparator.alerts.models import Watch
from comparator.alerts.watching import watch_product
from comparator.catalogue.models import Category
from comparator.reports.models import Build, SavedReport
from comparator.visits.scheduling import request_visit
from tests.factories import make_offer, make_product

METHODS = ("get", "post", "put", "patch", "delete")
STAFF_ONLY = r"/admin/(?!login/$)|/api/v1/(visits|tracked-products|imports|edits|shops/1/settings)/"
STAFF_WRITES = r"/api/v1/(products|offers|shops|categories)/"
SIGNED_IN_ONLY = (
    r"/account/($|watch/|confirm/$|email/|password/|delete/)|/reports/(\w+/save|saved)/"
    r"|/api/v1/(watches|alerts|channels)/"
)
BUILD_ID = "00000000-0000-4000-8000-000000000000"
SECRET = "731.19"  # the shopper's target price
PARTS = {
    "name": "cheapest",
    "format_name": "csv",
    "ending": "csv",
    "app_label": "shops",
    "section": "products",
    "colour": "7a4a21",
}

pytestmark = pytest.mark.django_db(transaction=True, reset_sequences=True)


def every_path():
    routes = extract_views_from_urlpatterns(get_resolver().url_patterns)
    for _, pattern, *_ in routes:
        if "<url>" not in (route := simplify_regex(pattern)):  # the admin's catch-all
            route = re.sub(r"(?<=builds/)<[\w:]+>", BUILD_ID, route.replace(r"\.", "."))
            yield re.sub(r"<(?:\w+:)?(\w+)>", lambda part: PARTS.get(part[1], "1"), route)


@pytest.fixture
def shopper():
    """Owns a watch, an alert and a saved report. Every row has the id 1."""
    user = User.objects.create_user("shopper")
    offer = make_offer(make_product(category=Category.objects.create(name="Kitchen")))
    request_visit(offer.shop)
    watch_product(user, offer.product, target_price=Decimal(SECRET))
    SavedReport.objects.create(user=user, name="cheapest", format="csv", every_days=1)
    Build.objects.create(pk=BUILD_ID, name="cheapest", format="pdf", rows_total=1)
    return user


def answers(user):
    """Each request is rolled back, once the caller has looked at what it did."""
    headers = {"Authorization": f"Token {Token.objects.create(user=user).key}"} if user else {}
    client = Client(headers=headers)
    if user:
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    session = client.cookies.output(header="", attrs=[])
    for path in every_path():
        for method in METHODS if path.startswith("/api/") else METHODS[:2]:
            client.cookies.load(session)
            with transaction.atomic():
                yield path, method, getattr(client, method)(path)
                transaction.set_rollback(True)


def is_turned_away(answer):
    return answer.status_code in (401, 403) or "login/?next=" in answer.get("Location", "")


def is_for_staff(path, method):
    return re.match(STAFF_ONLY, path) or (method != "get" and re.match(STAFF_WRITES, path))


def assert_leaves_the_shopper_alone(path, answer):
    assert SECRET.encode() not in answer.getvalue(), path
    assert Watch.objects.filter(target_price=SECRET).exists() and SavedReport.objects.exists(), path


def test_a_visitor_reads_what_is_public_and_nothing_else(shopper):
    for path, method, answer in answers(None):
        assert answer.status_code < 500 or path == "/healthz", path
        if is_for_staff(path, method) or re.match(SIGNED_IN_ONLY, path):
            assert is_turned_away(answer) or path == "/admin/logout/", (method, path)
        elif method == "get" and path != "/api/v1/token/":
            assert not is_turned_away(answer), path
        assert_leaves_the_shopper_alone(path, answer)


def test_a_shopper_reaches_their_own_things_and_no_staff_page(shopper):
    showing_secret = set()
    for path, method, answer in answers(shopper):
        assert answer.status_code < 500 or path == "/healthz", path
        if is_for_staff(path, method):
            assert is_turned_away(answer) or path == "/admin/logout/", (method, path)
        elif re.match(SIGNED_IN_ONLY, path):
            assert not is_turned_away(answer), (method, path)
        if SECRET.encode() in answer.getvalue():
            showing_secret.add(path)

    assert showing_secret >= {"/account/", "/account/watch/1/", "/api/v1/watches/1/"}


def test_another_shopper_neither_sees_nor_changes_them(shopper):
    for path, _, answer in answers(User.objects.create_user("other")):
        assert_leaves_the_shopper_alone(path, answer)


def test_staff_get_into_every_staff_route_and_none_crashes(shopper, admin_user):
    for path, method, answer in answers(admin_user):
        assert answer.status_code < 500 or path == "/healthz", (method, path)
        is_read_only_page = path.startswith("/admin/") and answer.status_code == 403
        if is_for_staff(path, method) and not is_read_only_page:
            assert not is_turned_away(answer), (method, path)
