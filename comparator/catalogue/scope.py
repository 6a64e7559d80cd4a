"""Which goods the site takes: by the site's words, and by each shop's categories."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from django.db.models import Subquery

from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.core.models import SiteSettings
from comparator.shops.models import Shop
from extraction.words import fold

OUT_OF_SCOPE = "outside the site's scope"
_WORDS = ("wanted_words", "unwanted_words")


@dataclass(frozen=True)
class GoodsScope:
    wanted: re.Pattern[str] | None
    unwanted: re.Pattern[str] | None
    category_choices: dict[str, bool]
    takes_other_categories: bool

    @classmethod
    def of(cls, shop: Shop) -> Self:
        """As stored now, since a visit or an import outlasts an admin's change."""
        if shop.pk is None:
            site = SiteSettings.load()
            return cls(word_pattern(site.wanted_words), word_pattern(site.unwanted_words), {}, True)
        of_site = (Subquery(SiteSettings.objects.values(name)) for name in _WORDS)
        stored = Shop.objects.filter(pk=shop.pk).order_by("pk")
        row = stored.values_list(*of_site, "category_choices", "takes_other_categories").first()
        wanted, unwanted, choices, takes_others = row or ("", "", {}, True)
        return cls(word_pattern(wanted or ""), word_pattern(unwanted or ""), choices, takes_others)

    @property
    def is_narrowed(self) -> bool:
        leaves_some = not (self.takes_other_categories and all(self.category_choices.values()))
        return bool(self.wanted or self.unwanted or leaves_some)

    def takes(self, name: str, category_path: str) -> bool:
        if not self.is_narrowed:
            return True
        if self.rules_out(name, category_path):
            return False
        if self.choice(category_path):
            return True
        is_wanted = not self.wanted or _has(self.wanted, name) or _has(self.wanted, category_path)
        return self.takes_other_categories and is_wanted

    def rules_out(self, name: str, category_path: str) -> bool:
        """Whether this much is enough to leave the goods, whatever else their page says."""
        if _has(self.unwanted, name):
            return True
        choice = self.choice(category_path)
        return _has(self.unwanted, category_path) if choice is None else not choice

    def choice(self, category_path: str) -> bool | None:
        """The admin's choice for the category, or else for the nearest one above it."""
        while category_path and category_path not in self.category_choices:
            category_path = category_path.rpartition(PATH_SEPARATOR)[0]
        return self.category_choices.get(category_path)


@lru_cache(maxsize=8)
def word_pattern(typed: str) -> re.Pattern[str] | None:
    """Whole words, also with a plural's s. A star at either end stands for more letters."""
    patterns = []
    for phrase in map(str.strip, re.split(r"[\n,;]", typed)):
        if words := _spaced(phrase):
            start = "" if phrase.startswith("*") else r"\b"
            end = "" if phrase.endswith("*") else r"(?:e?s)?\b"
            patterns.append(start + re.escape(words) + end)
    return re.compile("|".join(patterns)) if patterns else None


def _has(pattern: re.Pattern[str] | None, text: str) -> bool:
    return bool(pattern and pattern.search(_spaced(text)))


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|>", fold(text)))
