"""What is stored about a page, loaded as one value. Writes go to the database, never to it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet

from comparator.catalogue.models import Offer
from comparator.shops.models import Shop, ShopPage
from comparator.visits.models import ListedProduct
from crawling.addresses import address_key


@dataclass(frozen=True, slots=True)
class Known:
    page: ShopPage
    offers: list[Offer] = field(default_factory=list)  # the retired ones too; the latest seen first
    listed: ListedProduct | None = None
    is_followed: bool = False

    @property
    def current_offers(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.retired_at is None]

    @property
    def current_keys(self) -> list[str]:
        return [offer.key for offer in self.current_offers]

    @property
    def page_key(self) -> str:
        """What its offers are recorded under. They keep it when they move to another URL."""
        latest = next(iter(self.current_offers or self.offers), None)
        return latest.page_key or latest.key if latest else address_key(self.page.url)


def load_known(pages: QuerySet[ShopPage]) -> list[Known]:
    return with_offers(pages.select_related("listed"))


def known_page(page_id: int) -> Known:
    return load_known(ShopPage.objects.filter(pk=page_id))[0]


def known_at(shop: Shop, url: str) -> Known:
    return known_page(ShopPage.objects.at(shop, [url])[url].pk)


def with_offers(pages: Iterable[ShopPage]) -> list[Known]:
    """The pages must have been selected with `listed`."""
    pages, offers = list(pages), defaultdict(list)
    for offer in Offer.objects.filter(page__in=pages).order_by("-last_seen_at", "pk"):
        offers[offer.page_id].append(offer)
    return [Known(p, offers[p.pk], getattr(p, "listed", None), p.is_followed) for p in pages]


def update_page(page: ShopPage, **fields: object) -> None:
    ShopPage.objects.filter(pk=page.pk).update(**fields)
