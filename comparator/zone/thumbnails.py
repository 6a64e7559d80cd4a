"""Product pictures: asked for by a page, fetched by the worker, and kept as small copies."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import timedelta
from functools import cache
from io import BytesIO

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from PIL import Image, ImageOps

from comparator.catalogue.models import Offer, Product
from comparator.core.models import Blob
from comparator.zone.models import Thumbnail
from crawling.failures import FetchError
from crawling.roaming import Roamer

SIDE = 480
MAX_BYTES = 10_000_000
MAX_PIXELS = 25_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
TIMEOUT_SECONDS = 10
DELAY_SECONDS = 0.25
SOURCES_TRIED = 3
PER_RUN = 50
MAX_ATTEMPTS = 3
LEASE = timedelta(minutes=2)
FAILURE_MEMORY = timedelta(days=7)

logger = logging.getLogger(__name__)

_Roamers = Callable[[str | None], Roamer]


class _UnusablePicture(Exception):
    pass


def request_thumbnail(product: Product) -> Thumbnail:
    """The product's thumbnail, made due if it is new, outdated, or failed long enough ago."""
    thumbnail, _ = Thumbnail.objects.select_related("blob").get_or_create(
        product=product, defaults={"source": product.image_url}
    )
    now = timezone.now()
    is_forgiven = thumbnail.failed_at is not None and now > thumbnail.failed_at + FAILURE_MEMORY
    if thumbnail.source != product.image_url or is_forgiven:
        thumbnail.source, thumbnail.due_at = product.image_url, now
        thumbnail.attempts, thumbnail.failed_at = 0, None
        thumbnail.save(update_fields=["source", "due_at", "attempts", "failed_at"])
    return thumbnail


def fetch_due_thumbnails() -> None:
    with ExitStack() as cleanup:

        @cache  # for the whole run, so that each site's robots.txt is read once
        def roamer_for(private_origin: str | None) -> Roamer:
            return cleanup.enter_context(Roamer(DELAY_SECONDS, private_origin, TIMEOUT_SECONDS))

        for thumbnail in _claimed():
            _fill(thumbnail, roamer_for)


def _claimed() -> Iterator[Thumbnail]:
    for _ in range(PER_RUN):
        now = timezone.now()
        thumbnail = Thumbnail.objects.filter(due_at__lte=now).order_by("due_at").first()
        if thumbnail is None:
            return
        unclaimed = Thumbnail.objects.filter(pk=thumbnail.pk, due_at=thumbnail.due_at)
        if unclaimed.update(due_at=now + LEASE, attempts=F("attempts") + 1):
            yield thumbnail


def _fill(thumbnail: Thumbnail, roamer_for: _Roamers) -> None:
    row = Thumbnail.objects.filter(pk=thumbnail.pk, source=thumbnail.source)
    try:
        if thumbnail.attempts >= MAX_ATTEMPTS:
            raise _UnusablePicture("The worker stopped each time that it read this picture.")
        picture = _first_usable(_sources(thumbnail), roamer_for)
    except _UnusablePicture as error:
        logger.info("No picture for product %s: %s", thumbnail.pk, error)
        row.update(due_at=None, failed_at=timezone.now(), failure=str(error)[:300])
        return
    with transaction.atomic():
        blob = Blob.store(picture)
        is_kept = row.update(blob=blob, due_at=None, failure="")
        if unused := thumbnail.blob_id if is_kept else blob.pk:
            Blob.objects.filter(pk=unused).delete()


def _sources(thumbnail: Thumbnail) -> list[tuple[str, str | None]]:
    """Addresses to try, each with the one private origin that its shop is allowed, if any."""
    sources: dict[str, str | None] = {thumbnail.source: None}
    offers = Offer.objects.current().filter(product=thumbnail.pk).exclude(image_url="")
    for url, shop_url, is_allowed in offers.order_by("pk").values_list(
        "image_url", "shop__url", "shop__allow_private"
    ):
        sources[url] = shop_url if is_allowed and shop_url else sources.get(url)
    return list(sources.items())[:SOURCES_TRIED]


def _first_usable(sources: list[tuple[str, str | None]], roamer_for: _Roamers) -> bytes:
    failures = []
    for url, private_origin in sources:
        try:
            roamer = roamer_for(private_origin)
            reply = roamer.fetch(url, headers={"Accept": "image/*"}, max_bytes=MAX_BYTES)
            if not reply.ok:
                raise _UnusablePicture(f"The shop answered {reply.status_text}.")
            return _shrunk(reply.body)
        except (FetchError, _UnusablePicture) as error:
            failures.append(str(error))
    raise _UnusablePicture(failures[0])


def _shrunk(content: bytes) -> bytes:
    """Encoded afresh, so that nothing but the pixels of a shop's file reaches a shopper."""
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise _UnusablePicture(f"The picture has more than {MAX_PIXELS:,} pixels.")
            image.draft("RGB", (SIDE, SIDE))
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise _UnusablePicture("The file is not a picture that we can read.") from error
    picture.thumbnail((SIDE, SIDE))
    encoded = BytesIO()
    picture.save(encoded, "WEBP", quality=82)
    return encoded.getvalue()
