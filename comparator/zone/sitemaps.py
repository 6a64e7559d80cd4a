from typing import Any

from django.contrib.sitemaps import Sitemap
from django.db.models import Model
from django.urls import reverse

from comparator.catalogue.models import Category, ProductSummary
from comparator.shops.models import Shop


class _MainPages(Sitemap):
    def items(self) -> list[str]:
        return ["home", "categories", "shops", "how_we_rank"]

    def location(self, name: str) -> str:
        return reverse(f"zone:{name}")


class _PagePerRow(Sitemap):
    limit = 5000

    def __init__(self, model: type[Model], route: str) -> None:
        self.model, self.route = model, route

    def items(self) -> Any:
        return self.model._default_manager.order_by("pk").values_list("pk", flat=True)

    def location(self, pk: int) -> str:
        return reverse(self.route, args=[pk])


SITEMAPS = {
    "pages": _MainPages(),
    "categories": _PagePerRow(Category, "zone:category"),
    "shops": _PagePerRow(Shop, "zone:shop"),
    "products": _PagePerRow(ProductSummary, "zone:product"),
}
