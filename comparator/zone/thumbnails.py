"""Pictures and logos: asked for by a page, fetched by the worker, and kept as small copies."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import timedelta
from functools import cache
from itertools import chain

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from comparator.catalogue.models import Offer, Product
from comparator.core.models import Blob
from comparator.core.pictures import MAX_BYTES, UnusablePicture, encoded, read_picture
from comparator.shops.models import Shop
from comparator.zone.models import FetchedPicture, ShopLogo, Thumbnail
from crawling.failures import FetchError
from crawling.roaming import Roamer

TIMEOUT_SECONDS = 10
DELAY_SECONDS = 0.25
SOURCES_TRIED = 3
PER_RUN = 50
MAX_ATTEMPTS = 3
LEASE = timedelta(minutes=2)
FAILURE_MEMORY = timedelta(days=7)

logger = logging.getLogger(__name__)

_Roamers = Callable[[str | None], Roamer]
_Kind = type[Thumbnail] | type[ShopLogo]


def request_thumbnail(product: Product) -> FetchedPicture:
    return _request(Thumbnail, product.pk, product.image_url)


def request_logo(shop: Shop) -> FetchedPicture:
    return _request(ShopLogo, shop.pk, shop.logo_url)


def _request(kind: _Kind, pk: int, source: str) -> FetchedPicture:
    """Our copy, made due if it is new, outdated, or failed long enough ago."""
    copy, _ = kind.objects.select_related("blob").get_or_create(pk=pk, defaults={"source": source})
    now = timezone.now()
    is_forgiven = copy.failed_at is not None and now > copy.failed_at + FAILURE_MEMORY
    if copy.source != source or is_forgiven:
        copy.source, copy.due_at = source, now
        copy.attempts, copy.failed_at = 0, None
        copy.save(update_fields=["source", "due_at", "attempts", "failed_at"])
    return copy


def fetch_due_thumbnails() -> None:
    with ExitStack() as cleanup:

        @cache  # for the whole run, so that each site's robots.txt is read once
        def roamer_for(private_origin: str | None) -> Roamer:
            return cleanup.enter_context(Roamer(DELAY_SECONDS, private_origin, TIMEOUT_SECONDS))

        for thumbnail in chain(_claimed(ShopLogo), _claimed(Thumbnail)):
            _fill(thumbnail, roamer_for)


def _claimed(kind: _Kind) -> Iterator[Thumbnail | ShopLogo]:
    for _ in range(PER_RUN):
        now = timezone.now()
        thumbnail = kind.objects.filter(due_at__lte=now).order_by("due_at").first()
        if thumbnail is None:
            return
        unclaimed = kind.objects.filter(pk=thumbnail.pk, due_at=thumbnail.due_at)
        if unclaimed.update(due_at=now + LEASE, attempts=F("attempts") + 1):
            yield thumbnail


def _fill(thumbnail: Thumbnail | ShopLogo, roamer_for: _Roamers) -> None:
    row = type(thumbnail).objects.filter(pk=thumbnail.pk, source=thumbnail.source)
    try:
        if thumbnail.attempts >= MAX_ATTEMPTS:
            raise UnusablePicture("The worker stopped each time that it read this picture.")
        picture = _first_usable(_sources(thumbnail), roamer_for)
    except UnusablePicture as error:
        logger.info("No picture from %s: %s", thumbnail.source, error)
        row.update(due_at=None, failed_at=timezone.now(), failure=str(error)[:300])
        return
    with transaction.atomic():
        blob = Blob.store(picture)
        is_kept = row.update(blob=blob, due_at=None, failure="")
        if unused := thumbnail.blob_id if is_kept else blob.pk:
            Blob.objects.filter(pk=unused).delete()


def _sources(thumbnail: Thumbnail | ShopLogo) -> list[tuple[str, str | None]]:
    """Addresses to try, each with the one private origin that its shop is allowed, if any."""
    if isinstance(thumbnail, ShopLogo):
        shop = Shop.objects.filter(pk=thumbnail.pk, allow_private=True).first()
        return [(thumbnail.source, shop.url if shop and shop.url else None)]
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
                raise UnusablePicture(f"The shop answered {reply.status_text}.")
            return encoded(read_picture(reply.body), "WEBP")
        except (FetchError, UnusablePicture) as error:
            failures.append(str(error))
    raise UnusablePicture(failures[0])
