"""Signals from whole offers: spelling, model codes, brands, quantities and prices."""

from collections import Counter, defaultdict
from collections.abc import Callable
from operator import contains
from typing import Any

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein, Prefix
from rapidfuzz.process import cpdist

from comparator.matching.amounts import TOLERANCE
from comparator.matching.candidates import Index
from comparator.matching.differences import labels
from comparator.matching.forest import Column, Features
from comparator.matching.profiles import MAX_KEY_LENGTH, SHORT_DESCRIPTION, Profile
from comparator.matching.rules import SHORTEST_MODEL
from extraction.titles import terms
from extraction.titles.quantities import Measure

UNKNOWN = -1
USUAL_PRICE_GAP = 0.12  # stands for an unknown one
_TEXTS: dict[str, Callable[[Profile], str]] = {
    "title": lambda profile: profile.compact,
    "words": lambda profile: " ".join(profile.words),
    "sorted": lambda profile: " ".join(sorted(set(profile.words))),
    "description": lambda profile: profile.description,
    "note": lambda p: p.description if len(p.description) <= SHORT_DESCRIPTION else "",
    "note digits": lambda p: (
        _digits(p.description[:SHORT_DESCRIPTION]).strip("0")
        if len(p.description) <= SHORT_DESCRIPTION
        else ""
    ),
    "brand": lambda profile: profile.brand,
    "brand stem": lambda profile: profile.brand[:5],
    "mpn": lambda profile: profile.mpn,
    "last code": lambda profile: profile.last_code,
    "own code": lambda profile: profile.mpn or profile.last_code,
    "model": lambda profile: profile.model,
    "model digits": lambda profile: _digits(profile.model),
}


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


class _Codes:
    """Every offer's codes, one after another, with their rarities."""

    def __init__(self, by_offer: list[tuple[str, ...]], index: Index) -> None:
        self._counts = np.array([*map(len, by_offer)])
        self._ends = self._counts.cumsum()
        self._codes = np.array([code for own in by_offer for code in own], dtype=object)
        self._rarities = np.array([index.rarity[code[:MAX_KEY_LENGTH]] for code in self._codes])

    def look_up(self, offers: Column, places: Column) -> tuple[Column, Column, Column]:
        """For each code of each offer: its pair, 1 if the pair's place has it, and its rarity."""
        counts = self._counts[offers]
        pairs = np.repeat(np.arange(len(offers)), counts)
        rows = np.arange(len(pairs)) + (self._ends[offers] - counts.cumsum())[pairs]
        found = bytes(map(contains, places[pairs].tolist(), self._codes[rows].tolist()))
        return pairs, np.frombuffer(found, dtype=np.uint8), self._rarities[rows]


class Facts:
    """The offers' facts as columns. Each public method gives signals for pairs of them."""

    def __init__(self, index: Index, listings: Column) -> None:
        profiles = index.profiles
        self._index = index
        self._texts = {
            name: np.array([read(profile) for profile in profiles], dtype=object)
            for name, read in _TEXTS.items()
        }
        self._lengths = {name: np.array([*map(len, texts)]) for name, texts in self._texts.items()}
        self._codes = _Codes([profile.codes for profile in profiles], index)
        self._joints = _Codes([profile.joints for profile in profiles], index)
        self._said = np.array([profile.said for profile in profiles], dtype=object)
        self._log_prices = np.log([float(p.record.price or "nan") for p in profiles])
        self._currencies = labels(profile.record.currency for profile in profiles)
        self._colours = np.array([_colour_bits(profile) for profile in profiles])
        self._says_for = np.array([bool(terms.FOR.search(p.title)) for p in profiles], dtype=int)
        self._barcodes = labels(["", *(profile.gtin for profile in profiles)])[1:]
        self._is_measured = np.array([profile.is_measured for profile in profiles])
        self._packs = np.array([_count(profile) for profile in profiles])
        self._amounts = [_extremes(index, measure) for measure in Measure]
        self._sellers, self._crowding = _model_sellers(index, listings)

    def spelling(self, brief: Column, full: Column) -> Features:
        titles = self._lengths["title"][[brief, full]]
        in_common = (titles.sum(axis=0) - self._apply(Indel.distance, "title", brief, full)) / 2
        in_order = self._apply(fuzz.ratio, "words", brief, full)
        in_any_order = self._apply(fuzz.ratio, "sorted", brief, full)
        return {
            "title likeness": in_any_order,
            "reordered": in_any_order - in_order,
            "title in order": in_common / titles.min(axis=0),
            "brand likeness": self._apply(fuzz.partial_ratio, "brand", brief, full),
            "note likeness": self._apply(fuzz.partial_ratio, "note", brief, full),
            "note digit edits": self._apply(Levenshtein.distance, "note digits", brief, full),
        }

    def models(self, brief: Column, full: Column) -> Features:
        prefix = self._apply(Prefix.similarity, "model", brief, full)
        shorter, longer = np.sort(self._lengths["model"][[brief, full]], axis=0)
        # Two codes that one shop lists side by side are seldom two spellings of one model.
        both = self._sellers[brief] & self._sellers[full]
        sellers = np.fromiter(map(int.bit_count, both), dtype=np.int64)
        is_same = self._texts["model"][brief] == self._texts["model"][full]
        return {
            "mpn edits": self._apply(Levenshtein.distance, "mpn", brief, full),
            "own code likeness": self._apply(fuzz.partial_ratio, "own code", brief, full),
            "own code edits": self._apply(Levenshtein.distance, "own code", brief, full),
            "model edits": self._apply(Levenshtein.distance, "model", brief, full),
            "model likeness": self._apply(fuzz.ratio, "model", brief, full),
            "model digit edits": self._apply(Levenshtein.distance, "model digits", brief, full),
            "model prefix": prefix,
            "model shorter ending": np.where(shorter, shorter - prefix, UNKNOWN),
            "model longer ending": np.where(shorter, longer - prefix, UNKNOWN),
            "shops with both models": np.where(is_same, UNKNOWN, sellers),
        }

    def contents(self, brief: Column, full: Column) -> Features:
        agreeing, differing, lone = np.zeros((3, len(brief)))
        for amounts in self._amounts:
            stated = (amounts[brief, 1] > 0).astype(int) + (amounts[full, 1] > 0)
            both = np.flatnonzero(stated == 2)
            ours, theirs = amounts[brief[both], :, None], amounts[full[both], None, :]
            agrees = np.isclose(ours, theirs, rtol=TOLERANCE).any(axis=(1, 2))
            agreeing[both] += agrees
            differing[both] += ~agrees
            lone += stated == 1
        fewer, more = np.sort(self._packs[[brief, full]], axis=0)
        ours, theirs = self._colours[brief], self._colours[full]
        return {
            "amounts agreeing": agreeing,
            "amounts differing": differing,
            "amounts on one side": lone,
            "packs agreeing": (fewer > 1) * np.where(fewer == more, 1, -1),
            "pack on one side": (fewer == 1) * np.log(more),
            "colours agreeing": (ours & theirs) > 0,
            "made for something": self._says_for[brief] + self._says_for[full],
        }

    def prices(self, brief: Column, full: Column) -> Features:
        gaps = abs(self.price_ratios(brief, full))
        return {"price gap": np.nan_to_num(gaps, nan=USUAL_PRICE_GAP)}

    def mentions(self, one: Column, other: Column) -> Features:
        """The length of a value that the other offer mentions, negated where it does not."""
        features = {"cut short": self._index.is_cut[one], "model crowding": self._crowding[one]}
        for name, place in (
            ("model", "title"), ("model", "description"), ("mpn", "title"), ("brand stem", "title"),
            ("last code", "title"),
        ):  # fmt: skip
            signs = np.where(self._contains(place, other, name, one), 1, -1)
            lengths = self._lengths[name][one] * (self._lengths[place][other] > 0)
            features[f"{name} in {place}"] = signs * lengths
        return features

    def codes(self, one: Column, other: Column) -> Features:
        """The rarest of the model codes, and of their parts, that the other has and lacks."""
        codes, joints = np.zeros((2, 2, len(one)))
        pairs, is_found, rarities = self._codes.look_up(one, self._texts["title"][other])
        np.maximum.at(codes, (is_found, pairs), rarities)
        pairs, is_found, rarities = self._joints.look_up(one, self._said[other])
        np.add.at(joints, (is_found, pairs), rarities**2)
        names = ("code lacking", "code found", "joints lacking", "joints found")
        return dict(zip(names, (*codes, *joints), strict=True))

    def share_a_barcode(self, one: Column, other: Column) -> Column:
        return (self._barcodes[one] > 0) & (self._barcodes[one] == self._barcodes[other])

    def share_a_model(self, one: Column, other: Column) -> Column:
        """On goods that are sold by weight or volume, a code such as SPF50 is no model."""
        found = np.zeros(len(one), dtype=bool)
        for ours, theirs in ((one, other), (other, one)):
            found |= self._contains("title", theirs, "model", ours) & (
                self._lengths["model"][ours] >= SHORTEST_MODEL
            )
        return found & ~self._is_measured[one] & ~self._is_measured[other]

    def _contains(self, place: str, holders: Column, name: str, owners: Column) -> Column:
        texts, values = self._texts[place][holders].tolist(), self._texts[name][owners].tolist()
        return np.frombuffer(bytes(map(contains, texts, values)), dtype=bool)

    def price_ratios(self, brief: Column, full: Column) -> Column:
        ratios = self._log_prices[brief] - self._log_prices[full]
        return np.where(self._currencies[brief] == self._currencies[full], ratios, np.nan)

    def _apply(self, scorer: Any, name: str, brief: Column, full: Column) -> Column:
        known = (self._lengths[name][brief] > 0) & (self._lengths[name][full] > 0)
        result = np.full(len(brief), UNKNOWN, dtype=np.float32)
        texts = self._texts[name]
        result[known] = cpdist(texts[brief[known]], texts[full[known]], scorer=scorer)
        return result


def _model_sellers(index: Index, listings: Column) -> tuple[Column, Column]:
    """For each offer, the shops that list its model, as bits, and their listings of it per shop."""
    listed = Counter(index.profiles[position].model for position in np.unique(listings))
    sellers: dict[str, int] = defaultdict(int)
    for profile, shop in zip(index.profiles, index.shops.tolist(), strict=True):
        sellers[profile.model] |= bool(profile.model) << shop
    models = [profile.model for profile in index.profiles]
    crowding = [
        max(listed[model], 1) / sellers[model].bit_count() if model else 0 for model in models
    ]
    return np.array([sellers[model] for model in models], dtype=object), np.array(crowding)


def _extremes(index: Index, measure: Measure) -> Column:
    stated = (profile.amounts.get(measure, (0.0,)) for profile in index.profiles)
    return np.array([(amounts[0], amounts[-1]) for amounts in stated])


def _count(profile: Profile) -> int:
    sure = profile.total.sure
    return profile.pack_size or (int(sure.amount) if sure and sure.unit == "piece" else 1)


def _colour_bits(profile: Profile) -> int:
    return sum(1 << at for at, colour in enumerate(terms.COLOURS) if colour in profile.colours)
