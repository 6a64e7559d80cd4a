"""What the scorer sees of a pair. No feature is a word, so it carries over to other languages."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from operator import contains
from typing import Any

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein, Prefix
from rapidfuzz.process import cpdist

from comparator.matching.amounts import TOLERANCE, amounts_agree
from comparator.matching.candidates import Index, Pairs
from comparator.matching.forest import Column, Features
from comparator.matching.overlap import Overlap
from comparator.matching.profiles import Profile
from extraction.titles import terms
from extraction.titles.quantities import Measure

UNKNOWN = -1
_TEXTS: dict[str, Callable[[Profile], str]] = {
    "title": lambda profile: profile.compact,
    "sorted": lambda profile: " ".join(sorted(set(profile.words))),
    "description": lambda profile: profile.description,
    "brand": lambda profile: profile.brand,
    "mpn": lambda profile: profile.mpn,
    "model": lambda profile: profile.model,
    "digits": lambda profile: "".join(filter(str.isdigit, profile.model)),
}


def labels(values: Iterable[Hashable]) -> Column:
    """The same number for equal values."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values], dtype=np.int64)


class Comparer:
    def __init__(self, index: Index, listings: Column) -> None:
        profiles = self._profiles = index.profiles
        self._weights = index.weights
        self._overlap = Overlap(index)
        self._texts = {
            name: np.array([read(profile) for profile in profiles], dtype=object)
            for name, read in _TEXTS.items()
        }
        self._lengths = {name: np.array([*map(len, texts)]) for name, texts in self._texts.items()}
        self._prices = np.array([float(p.record.price or "nan") for p in profiles])
        self._currencies = labels(profile.record.currency for profile in profiles)
        self._colours = np.array([_colour_bits(profile) for profile in profiles])
        self._has_specs = np.array([bool(profile.specs) for profile in profiles])
        self._says_for = np.array([bool(terms.FOR.search(p.title)) for p in profiles])
        self._sellers, self._crowding = _model_sellers(index, listings)
        self._amounts = [_extremes(index, measure) for measure in Measure]

    def compare(self, pairs: Pairs) -> Features:
        """Of a pair, the offer whose title says less is the brief one, and the other the full."""
        is_swapped = self._weights[pairs[:, 0]] > self._weights[pairs[:, 1]]
        brief, full = np.where(is_swapped[:, None], pairs[:, ::-1], pairs).T
        features = self._spelling(brief, full) | self._facts(brief, full)
        features |= self._model_use(brief, full)
        for side, one, other in (("brief", brief, full), ("full", full, brief)):
            found = self._overlap.compare(one, other) | self._mentions(one, other)
            features |= {f"{side} {name}": column for name, column in found.items()}
        return {name: column.astype(np.float32) for name, column in features.items()}

    def _apply(self, scorer: Any, name: str, brief: Column, full: Column) -> Column:
        known = (self._lengths[name][brief] > 0) & (self._lengths[name][full] > 0)
        result = np.full(len(brief), UNKNOWN, dtype=np.float32)
        texts = self._texts[name]
        result[known] = cpdist(texts[brief[known]], texts[full[known]], scorer=scorer)
        return result

    def _spelling(self, brief: Column, full: Column) -> Features:
        prefix = self._apply(Prefix.similarity, "model", brief, full)
        shorter, longer = np.sort(self._lengths["model"][[brief, full]], axis=0)
        titles = self._lengths["title"][[brief, full]]
        in_common = (titles.sum(axis=0) - self._apply(Indel.distance, "title", brief, full)) / 2
        return {
            "title likeness": self._apply(fuzz.ratio, "sorted", brief, full),
            "title in order": in_common / titles.min(axis=0),
            "brand likeness": self._apply(fuzz.ratio, "brand", brief, full),
            "mpn edits": self._apply(Levenshtein.distance, "mpn", brief, full),
            "model edits": self._apply(Levenshtein.distance, "model", brief, full),
            "model likeness": self._apply(fuzz.ratio, "model", brief, full),
            "model digit edits": self._apply(Levenshtein.distance, "digits", brief, full),
            "model prefix": prefix,
            "model shorter ending": np.where(shorter, shorter - prefix, UNKNOWN),
            "model longer ending": np.where(shorter, longer - prefix, UNKNOWN),
        }

    def _model_use(self, brief: Column, full: Column) -> Features:
        """Two codes that one shop lists side by side are seldom two spellings of one model."""
        ours, theirs = self._sellers[brief], self._sellers[full]
        sellers = np.fromiter(map(int.bit_count, ours & theirs), dtype=np.int64)
        is_same = self._texts["model"][brief] == self._texts["model"][full]
        return {
            "shops with both models": np.where(is_same, UNKNOWN, sellers),
            "brief model crowding": self._crowding[brief],
            "full model crowding": self._crowding[full],
        }

    def _mentions(self, one: Column, other: Column) -> Features:
        """The length of a value that the other offer mentions, negated where it does not."""
        features = {"weight": self._weights[one]}
        for name, place in (
            ("model", "title"), ("model", "description"), ("mpn", "title"), ("brand", "title"),
        ):  # fmt: skip
            tests = map(
                contains, self._texts[place][other].tolist(), self._texts[name][one].tolist()
            )
            signs = np.where(np.frombuffer(bytes(tests), dtype=np.uint8), 1, -1)
            lengths = self._lengths[name][one] * (self._lengths[place][other] > 0)
            features[f"{name} in {place}"] = signs * lengths
        return features

    def _facts(self, brief: Column, full: Column) -> Features:
        agreeing, differing, lone = np.zeros((3, len(brief)))
        for amounts in self._amounts:
            stated = (amounts[brief, 1] > 0).astype(int) + (amounts[full, 1] > 0)
            both = np.flatnonzero(stated == 2)
            ours, theirs = amounts[brief[both], :, None], amounts[full[both], None, :]
            agrees = np.isclose(ours, theirs, rtol=TOLERANCE).any(axis=(1, 2))
            agreeing[both] += agrees
            differing[both] += ~agrees
            lone += stated == 1
        for row in np.flatnonzero(self._has_specs[brief] & self._has_specs[full]):
            verdicts = _compare_specs(self._profiles[brief[row]], self._profiles[full[row]])
            agreeing[row] += verdicts.count(True)
            differing[row] += verdicts.count(False)
        gap = np.abs(np.log(self._prices[brief] / self._prices[full]))
        gap[self._currencies[brief] != self._currencies[full]] = np.nan
        ours, theirs = self._colours[brief], self._colours[full]
        return {
            "amounts agreeing": agreeing,
            "amounts differing": differing,
            "amounts on one side": lone,
            "price gap": np.nan_to_num(gap, nan=UNKNOWN),
            "colours": ((ours > 0) & (theirs > 0)) * np.where(ours & theirs, 1, -1),
            "made for something": self._says_for[brief].astype(int) + self._says_for[full],
        }


def _model_sellers(index: Index, listings: Column) -> tuple[Column, Column]:
    """For each offer, the shops that list its model, as bits, and their listings of it per shop."""
    shops = labels(profile.record.shop for profile in index.profiles).tolist()
    listed = Counter(index.profiles[position].model for position in np.unique(listings))
    sellers: dict[str, int] = defaultdict(int)
    for profile, shop in zip(index.profiles, shops, strict=True):
        sellers[profile.model] |= bool(profile.model) << shop
    models = [profile.model for profile in index.profiles]
    crowding = [
        max(listed[model], 1) / sellers[model].bit_count() if model else 0 for model in models
    ]
    return np.array([sellers[model] for model in models], dtype=object), np.array(crowding)


def _extremes(index: Index, measure: Measure) -> Column:
    stated = (profile.amounts.get(measure, (0.0,)) for profile in index.profiles)
    return np.array([(amounts[0], amounts[-1]) for amounts in stated])


def _colour_bits(profile: Profile) -> int:
    return sum(1 << terms.COLOURS.index(colour) for colour in profile.colours)


def _compare_specs(first: Profile, second: Profile) -> list[bool]:
    """For each specification that both shops give as a quantity, whether they agree."""
    return [
        amounts_agree(ours, theirs)
        for name, amounts in first.specs.items()
        for measure, ours in amounts.items()
        if (theirs := second.specs.get(name, {}).get(measure))
    ]
