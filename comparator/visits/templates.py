"""Loading and saving a shop's `ShopReader`, and the sample pages that it learns from."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from comparator.core.models import Blob, SiteSettings
from comparator.shops.models import Shop, ShopPage
from comparator.visits.known import Known, load_known
from comparator.visits.models import Lesson, SamplePage, Template
from crawling.reviews import review_addresses
from extraction import shop_reader
from extraction.shop_reader import Expected, PageResult, SavedPage, ShopReader

_COLUMNS = (
    "kind", "fingerprint", "pages", "learner", "wrapper", "expression", "trust", "agreement",
    "scores", "sample_values", "learned_at", "last_seen_at",
)  # fmt: skip


def expected_of(known: Known, **hints: Any) -> Expected:
    """What the reader should know of a page. `hints` are further fields of `Expected`."""
    offer = next(iter(known.current_offers), None)
    has_reviews = offer and offer.review_count and offer.reviews.exists()
    expected = Expected(
        listed=known.listed.reading if known.listed else None,
        is_known_offer=bool(known.offers),
        stored_reviews=offer.review_count if offer and has_reviews else None,
    )
    return replace(expected, **hints)


class Templates:
    """A shop's reader for one visit, which began at `since`."""

    def __init__(self, shop: Shop, since: datetime) -> None:
        self._shop = shop
        lessons: dict[int, dict[str, object]] = defaultdict(dict)
        for lesson in Lesson.objects.filter(template__shop=shop).order_by("pk"):
            lessons[lesson.template_id][lesson.field] = lesson.data
        rows = list(shop.templates.order_by("pk").values())
        self._revisions = {row["key"]: row["revision"] for row in rows}
        state = (row | {"lessons": lessons[row["id"]]} for row in rows)
        self.reader = ShopReader(
            map(shop_reader.Template.from_json, state),
            since,
            country=SiteSettings.load().country,
            find_review_urls=review_addresses,
        )

    @transaction.atomic
    def save(self, by_admin: bool = False) -> None:
        """Store what changed. A visit never overwrites what an admin has taught since it loaded."""
        changed, removed = self.reader.take_changes()
        self._shop.templates.filter(key__in=removed, lessons=None).delete()
        for key in removed:
            self._revisions.pop(key, None)
        for template in changed:
            state = template.to_json()
            columns = {name: state[name] for name in _COLUMNS}
            row = self._shop.templates.filter(key=template.key)
            if by_admin:
                row.update(**columns, revision=F("revision") + 1)
            elif template.key in self._revisions:
                row.filter(revision=self._revisions[template.key]).update(**columns)
            else:
                self._shop.templates.get_or_create(key=template.key, defaults=columns)
                self._revisions[template.key] = 0

    def keep_samples(self, result: PageResult, page: ShopPage) -> None:
        """Save the page for the templates that want it, and drop those that a redesign outdated."""
        waits_for = [result.template] if result.should_wait and result.template else []
        if not (result.sample_of or waits_for or result.drops_samples):
            return
        self.save()
        with transaction.atomic():
            if result.drops_samples:
                self.samples(result.template).filter(is_waiting=False).delete()
            for row in self._shop.templates.filter(key__in=[*result.sample_of, *waits_for]):
                self._save_sample(row, result, page, is_waiting=row.key in waits_for)

    def samples(self, key: str | None) -> QuerySet[SamplePage]:
        return SamplePage.objects.filter(template__shop=self._shop, template__key=key)

    def saved_pages(self, key: str) -> dict[SamplePage, SavedPage]:
        """A template's samples, oldest first, each with what is known of its page."""
        samples = list(self.samples(key).select_related("blob").order_by("pk"))
        pages = ShopPage.objects.filter(pk__in=self.samples(key).values("address"))
        expected = {known.page.pk: expected_of(known) for known in load_known(pages)}
        return {
            sample: SavedPage(sample.page(), expected.get(sample.address_id or 0, Expected()))
            for sample in samples
        }

    def _save_sample(
        self, row: Template, result: PageResult, page: ShopPage, is_waiting: bool
    ) -> None:
        """It takes the place of an older copy of the page, or of the oldest sample."""
        url, blob = result.page.url, Blob.store(result.page.html.encode(errors="replace"))
        row.samples.filter(url=url).delete()
        row.samples.create(url=url, blob=blob, address=page, is_waiting=is_waiting)
        older = row.samples.all()[self.reader.template(row.key).kept_samples :]
        row.samples.filter(pk__in=[one.pk for one in older], is_waiting=False).delete()
