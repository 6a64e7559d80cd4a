"""What an import did, or would do, in figures and in sentences."""

from collections import Counter
from dataclasses import dataclass, field

from django.template.defaultfilters import pluralize

from comparator.catalogue.cleaning import clean_text
from comparator.imports.problems import MAX_MESSAGE_LENGTH, Problems
from comparator.shops.models import Shop
from extraction.feeds.formats import Feed
from extraction.values import Reading

SHOPS_NAMED = 3


@dataclass
class FeedOutcome:
    is_dry_run: bool = False
    offers: int = 0
    created: int = 0
    changed: int = 0
    removed: int = 0
    unlisted: int = 0  # current offers of these shops that the feed does not have
    not_renewed: int = 0  # current offers whose rows are bad now
    held: int = 0
    unpriced: int = 0
    outdated: int = 0
    rounded_codes: int = 0
    not_chosen: int = 0
    out_of_scope: int = 0
    unnamed_shop_rows: int = 0
    shops: list[Shop] = field(default_factory=list)
    advertisers: Counter[str] = field(default_factory=Counter)  # rows by the shop that they name
    chosen_advertisers: list[str] = field(default_factory=list)
    shop_from_file_name: str = ""  # if nothing better named the shop
    samples: list[tuple[str, Reading]] = field(default_factory=list)  # with their shops' names
    problems: Problems = field(default_factory=Problems)
    failure: str = ""  # why the feed was not read to its end
    feed: Feed | None = None

    @property
    def complete(self) -> bool:
        return bool(self.offers or self.outdated or self.out_of_scope) and not self.failure

    @property
    def summary(self) -> str:
        nothing = "No offer would be imported." if self.is_dry_run else "No offer was imported."
        sentences = [self._imported() if self.offers else nothing]
        counts = {
            "Changed": self.changed,
            "Removed": self.removed,
            "Without a price": self.unpriced,
            "No newer than what is known": self.outdated,
            "Prices held for review": self.held,
            "Codes lost to a spreadsheet's rounding (save them as text)": self.rounded_codes,
            "Rows of advertisers that are not taken": self.not_chosen,
            "Outside the site's scope": self.out_of_scope,
            **(self.feed.skipped if self.feed else {}),
            "Bad rows left out": self.problems.count,
            "Their offers that keep an earlier price until it is stale": self.not_renewed,
        }
        sentences += [f"{label}: {count:,}." for label, count in counts.items() if count]
        return clean_text(" ".join([*sentences, self.failure]), MAX_MESSAGE_LENGTH)

    @property
    def warnings(self) -> list[str]:
        found = list(self.feed.field_map.warnings) if self.feed and self.feed.field_map else []
        for (name, word), rows in self.feed.unknown_words.items() if self.feed else ():
            if name != "condition":  # those rows are bad rows
                where = f"{rows:,} row{pluralize(rows)}"
                found.append(f"The stock word '{word}' in {where} is not known, and says nothing.")
        if self.removed > self.offers - self.created:
            found.append(f"Most of the offers known until now are not in it: {self.removed:,}.")
        listed = {name.casefold() for name in self.advertisers}
        if absent := [name for name in self.chosen_advertisers if name.casefold() not in listed]:
            found.append(f"Chosen, but not in the feed: {', '.join(absent)}.")
        return [clean_text(warning, MAX_MESSAGE_LENGTH) for warning in found]

    def _imported(self) -> str:
        is_few = len(self.shops) <= SHOPS_NAMED
        shops = ", ".join(map(str, self.shops)) if is_few else f"{len(self.shops):,} shops"
        offers = f"{self.offers:,} offer{pluralize(self.offers)}"
        verb = "Would import" if self.is_dry_run else "Imported"
        return f"{verb} {offers} ({self.created:,} new) for {shops}."
