from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib.sitemaps import Sitemap
from django.db.models import Model
from django.urls import reverse

from comparator.catalogue.models import Category, ProductSummary
from comparator.core.models import TextPage
from comparator.core.slugs import readable_path
from comparator.shops.models import Shop


class _MainPages(Sitemap):
    def items(self) -> list[str]:
        fixed = (reverse(f"zone:{name}") for name in ("home", "categories", "shops", "how_we_rank"))
        return [*fixed, *(page.get_absolute_url() for page in TextPage.objects.defer("text"))]

    def location(self, path: str) -> str:
        return path


class _PagePerRow(Sitemap):
    limit = 5000

    def __init__(self, model: type[Model], path_of: Callable[[int, str], str]) -> None:
        self.model, self.path_of = model, path_of

    def items(self) -> Any:
        return self.model._default_manager.order_by("pk").values_list("pk", "name")

    def location(self, row: tuple[int, str]) -> str:
        return self.path_of(*row)


SITEMAPS = {
    "pages": _MainPages(),
    "categories": _PagePerRow(Category, partial(readable_path, "categories")),
    "shops": _PagePerRow(Shop, lambda pk, name: reverse("zone:shop", args=[pk])),
    "products": _PagePerRow(ProductSummary, partial(readable_path, "products")),
}
