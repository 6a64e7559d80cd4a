from io import BytesIO

import pytest
from django.utils import timezone
from PIL import Image

from comparator.catalogue.models import Product
from comparator.core.models import Blob
from comparator.zone import thumbnails
from comparator.zone.models import Thumbnail
from comparator.zone.tasks import fetch_thumbnails
from tests.factories import make_offer, make_product, make_shop
from tests.support.server import Answer, Site

pytestmark = pytest.mark.django_db


def png(size=(1200, 600), mode="RGB"):
    content = BytesIO()
    Image.new(mode, size).save(content, "PNG")
    return Answer(content.getvalue(), content_type="image/png")


@pytest.fixture
def site():
    with Site({"/a.png": png()}) as site:
        yield site


def pictured(site, allow_private=True):
    shop = make_shop(url=site.url, allow_private=allow_private)
    product = make_product(image_url=f"{site.url}a.png")
    return make_offer(product, shop=shop, image_url=product.image_url)


def look(client, offer):
    return client.get(f"/products/{offer.product_id}/picture/")


def look_after_fetching(client, offer):
    look(client, offer)
    fetch_thumbnails()
    return look(client, offer)


def test_a_picture_is_fetched_once_by_the_worker_and_only_after_a_view(client, site):
    offer = pictured(site)
    fetch_thumbnails()
    assert b'width="1"' in look(client, offer).content
    assert site.targets == []

    response = look_after_fetching(client, offer)
    fetch_thumbnails()

    picture = Image.open(BytesIO(response.content))
    assert (picture.format, picture.size) == ("WEBP", (480, 240))
    assert site.targets == ["/robots.txt", "/a.png"]


@pytest.mark.parametrize(
    "answer",
    [
        Answer("Gone", 404),
        Answer("<svg onload='alert(1)'/>", content_type="image/svg+xml"),
        Answer(b""),
        Answer(png().body[:200]),
        png((6000, 6000), "1"),
    ],
)
def test_a_failure_is_remembered_for_a_while(client, site, answer):
    site.pages["/a.png"] = answer
    offer = pictured(site)

    for _ in range(2):
        assert b'width="120"' in look_after_fetching(client, offer).content
    assert site.targets == ["/robots.txt", "/a.png"]

    site.pages["/a.png"] = png()
    Thumbnail.objects.update(failed_at=timezone.now() - thumbnails.FAILURE_MEMORY)
    assert look_after_fetching(client, offer)["Content-Type"] == "image/webp"


def test_a_private_address_needs_its_shops_permission(client, site):
    response = look_after_fetching(client, pictured(site, allow_private=False))

    assert (response["Content-Type"], site.targets) == ("image/svg+xml", [])


def test_another_offers_picture_stands_in_and_the_old_copy_is_deleted(client, site):
    offer = pictured(site)
    look_after_fetching(client, offer)
    site.pages["/a.png"] = png((10, 10))
    Product.objects.update(image_url=f"{site.url}missing.png")

    response = look_after_fetching(client, offer)

    assert Image.open(BytesIO(response.content)).size == (10, 10)
    assert Blob.objects.count() == 1


def test_a_picture_that_keeps_stopping_the_worker_is_given_up(client, site):
    look(client, pictured(site))
    Thumbnail.objects.update(attempts=thumbnails.MAX_ATTEMPTS)

    fetch_thumbnails()

    assert (Thumbnail.objects.get().due_at, site.targets) == (None, [])


def test_a_picture_that_robots_txt_forbids_is_not_fetched(client, site):
    site.pages["/robots.txt"] = Answer("User-agent: *\nDisallow: /a.png", content_type="text/plain")

    response = look_after_fetching(client, pictured(site))

    assert (response["Content-Type"], site.targets) == ("image/svg+xml", ["/robots.txt"])
