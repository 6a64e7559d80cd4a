"""In private mode, every route by every method."""

import re
from io import BytesIO

import pytest
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.urls import path as route
from PIL import Image
from rest_framework.authtoken.models import Token

from comparator.alerts.addresses import unsubscribe_link
from comparator.alerts.models import Watch
from comparator.catalogue.models import Product
from comparator.core.models import Blob, SiteSettings
from comparator.zone.models import Thumbnail
from tests.comparator.test_access import (
    answers,
    is_for_staff,
    is_turned_away,
    shopper,  # noqa: F401
)

OPEN = (
    r"/(healthz|robots\.txt|setup/1/|admin/login/|account/login/|account/reset/.*)$"
    r"|/(theme|logo)/"  # for the sign-in page
)
OPEN_TO_POSTS = r"/(account|reports)/unsubscribe/|/api/v1/token/"

pytestmark = [
    pytest.mark.django_db(transaction=True, reset_sequences=True),
    pytest.mark.usefixtures("shopper"),
]
urlpatterns = [route("added-later/", lambda request: HttpResponse("secret"))]


def make_private():
    SiteSettings.objects.update_or_create(pk=1, defaults={"is_private": True})


def test_no_route_tells_a_visitor_anything():
    make_private()
    turned_away = set()

    for path, method, answer in answers(None):
        assert b"kettle" not in answer.getvalue() and b"Kitchen" not in answer.getvalue(), path
        is_open = re.match(OPEN, path) or (method == "post" and re.match(OPEN_TO_POSTS, path))
        if not is_open:
            assert is_turned_away(answer), (method, path)
            turned_away.add(path)

    assert turned_away >= {
        "/", "/out/1/", "/sitemap.xml", "/products/1/picture/", "/reports/cheapest.csv",
        "/account/signup/", "/api/v1/products/", "/api/v1/schema/", "/api/v1/docs/",
    }  # fmt: skip


def test_an_account_reads_everything_but_staff_pages_and_no_proxy_keeps_it():
    make_private()

    for path, method, answer in answers(User.objects.create_user("colleague")):
        is_closed = is_for_staff(path, method) or path == "/account/signup/"
        if method == "get" and not is_closed and not re.match(OPEN, path):
            assert not is_turned_away(answer) and answer.status_code < 500, path
            assert answer.status_code == 404 or "private" in answer["Cache-Control"], path


@pytest.mark.urls(__name__)
def test_a_route_added_later_is_closed(client):
    assert client.get("/added-later/").text == "secret"
    make_private()

    assert is_turned_away(client.get("/added-later/"))


def test_pages_and_pictures_cached_while_public_are_not_served(client, admin_client):
    Product.objects.update(image_url="https://shop.example/kettle.png")
    client.get("/products/1/picture/")
    content = BytesIO()
    Image.new("RGB", (4, 4)).save(content, "WEBP")
    Thumbnail.objects.update(blob=Blob.store(content.getvalue()), due_at=None)
    tags = {path: client.get(path)["ETag"] for path in ("/", "/search/", "/products/1/picture/")}

    SiteSettings.objects.bulk_create([SiteSettings(pk=1, is_private=True)])  # sends no signal

    for path, tag in tags.items():
        assert "public" not in admin_client.get(path)["Cache-Control"]
        assert is_turned_away(client.get(path, headers={"If-None-Match": tag})), path
    assert client.get("/robots.txt").text.split() == ["User-agent:", "*", "Disallow:", "/"]


def test_nobody_can_sign_up(client, admin_client):
    make_private()
    form = {"email": "jo@a.example", "password1": "tulip-9-anvil", "password2": "tulip-9-anvil"}

    assert is_turned_away(client.post("/account/signup/", form))
    assert admin_client.post("/account/signup/", form).status_code == 403
    assert "Create an account" not in client.get("/account/login/").text


def test_a_mailed_link_unsubscribes_but_shows_nothing(client):
    make_private()
    link = unsubscribe_link(Watch.objects.get())

    assert is_turned_away(client.get(link))
    assert "kettle" not in client.post(link).text
    assert not Watch.objects.exists()


def test_a_token_opens_the_api_until_its_account_is_deactivated(client):
    make_private()
    user = User.objects.create_user("script", password="tulip-9-anvil")
    signing_in = {"username": "script", "password": "tulip-9-anvil"}
    assert client.post("/api/v1/token/", signing_in, "application/json").status_code == 200
    headers = {"Authorization": f"Token {Token.objects.get(user=user).key}"}
    assert client.get("/api/v1/products/", headers=headers).json()["results"]

    User.objects.update(is_active=False)

    refusal = client.get("/api/v1/products/", headers=headers)
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (401, "not_authenticated")
