"""The one decision whether two groups of offers are one product, with all of its thresholds."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np
from rapidfuzz.distance import Prefix

from comparator.matching import rules
from comparator.matching.candidates import Index, Pairs
from comparator.matching.clustering import CERTAIN, Cluster, Edge, cluster
from comparator.matching.common_words import LETTERS, NAME, NUMBER, kind_of
from comparator.matching.differences import SIDES
from comparator.matching.forest import Column, Features
from comparator.matching.profiles import DISTINCTIVE_CODE, Profile
from comparator.matching.repeats import repeat_score
from comparator.matching.sizes import SizeRanges

JOIN_FROM = 0.75
GROW_FROM = 0.65  # for the mean over several pairs
JOIN_BY_MODEL_FROM = 0.5  # for goods with model codes
UNSURE_FROM = 0.2
SURE_FROM = 0.85  # for a saving to be advertised
ASK = 0.45  # the most for a pair that only the admin can decide
WARINESS = 0.6  # log odds taken off for a leftover word that the catalogue never saw dropped
UNVOUCHED = 0.8  # above it, the catalogue has all but never seen a word dropped
SMALL_CATALOGUE = 500  # offers; in fewer, a look-alike seldom has a sibling to give it away
USUAL_RATIO = 1.4  # between two shops' prices for one product; beyond it, a match needs more
SAVING_POWER = 5
HIGHEST_BAR = 0.99
MEMBERS_CHECKED = 50  # of each cluster against the rules, so that a huge one stays affordable


def wary(probabilities: Column, features: Features, pairs: Pairs, index: Index) -> Column:
    """A word that only one title has keeps two offers apart until it is known to be harmless."""
    # 1 for a word that was never seen dropped, and less with each product that drops it.
    unvouched = np.maximum(*(features[f"{side} lacking what is never dropped"] for side in SIDES))
    has_model, is_small = features["model shared"] > 0, len(index.profiles) < SMALL_CATALOGUE
    code_length = np.maximum(*(features[f"{side} model in title"] for side in SIDES))
    # Titles of goods with model codes are full of words that only describe them.
    is_coded = np.array([profile.is_coded and not is_small for profile in index.profiles])
    is_exempt = is_coded[pairs].any(axis=1) | (has_model & (code_length >= rules.FULL_CODE))
    factor = np.exp(-WARINESS * unvouched**2 * ~is_exempt)
    discounted = probabilities * factor / (probabilities * factor + 1 - probabilities)
    is_pointed = _differ_in_one_place(features) & (unvouched > UNVOUCHED)
    is_pointed &= features["mpn edits"] != 0
    # A long code beside a shared one is the shop's or the maker's article number.
    adds_a_code = np.minimum(*(features[f"{s} model in title"] for s in SIDES)) <= -rules.FULL_CODE
    # So is a long number that ends a title, if no word differs too.
    adds_a_code |= (features["both words lacking"] == features["both number lacking"]) & (
        np.minimum(*(features[f"{s} last code in title"] for s in SIDES)) <= -rules.FULL_CODE
    )
    is_vouched = adds_a_code | (features["own code edits"] == 0)
    must_ask = is_pointed & ((has_model & ~is_vouched) | is_small)
    if is_small:
        is_renumbered = features["number exchanged"] == 2  # between the same two words
        must_ask |= has_model & (is_renumbered | _end_differently(features, pairs, index))
    must_ask |= is_small & (code_length < DISTINCTIVE_CODE) & (features["each number lacking"] > 0)
    must_ask |= sum(features[f"brief {kind} found"] for kind in (NAME, LETTERS, NUMBER)) == 0
    sizes = SizeRanges(index.profiles)
    for row in np.flatnonzero(discounted > ASK):
        must_ask[row] |= sizes.leave_size_open(*(index.profiles[at] for at in pairs[row]))
    return np.where(must_ask, np.minimum(discounted, ASK), discounted)


def _differ_in_one_place(features: Features) -> Column:
    """Whether the titles are worded alike, but for a few words added or one exchanged."""
    words = features["both words lacking"]
    is_added = (features["title in order"] > 0.97) & (words <= 3)
    # Against a number, a little word counts too: the X of "Pulse X" is one.
    own = [features[f"{s} words lacking"] + features[f"{s} little lacking"] for s in SIDES]
    is_one_for_one = (np.array(own) == 1).all(axis=0) & (features["both number lacking"] > 0)
    is_one_for_one |= (features["each words lacking"] == 1) & (words == 2)
    is_exchanged = is_one_for_one & (features["reordered"] <= 2)
    return (is_added | is_exchanged) & (features["brief generic lacking"] == 0)


def _end_differently(features: Features, pairs: Pairs, index: Index) -> Column:
    """Whether the titles describe the goods alike, and then each ends in a phrase of its own."""
    found = (features["anything exchanged"] > 0) & (features["each words lacking"] > 0)
    for side in SIDES:
        found &= features[f"{side} lacking what is never dropped"] > UNVOUCHED
    for row in np.flatnonzero(found):
        ours, theirs = (index.profiles[position].words for position in pairs[row])
        shared = Prefix.similarity(ours, theirs)
        # Straight after a model code, each shop describes the goods in its own words.
        is_after_a_word = shared and kind_of(ours[shared - 1]) not in (LETTERS, NUMBER)
        found[row] = is_after_a_word and set(ours[shared:]).isdisjoint(theirs[shared:])
    return found


def needed(probability: float, price_ratio: float) -> float:
    """The probability, raised for the saving that the match would advertise."""
    odds = probability / (1 - probability) * max(1, price_ratio / USUAL_RATIO) ** SAVING_POWER
    return min(odds / (1 + odds), HIGHEST_BAR)


def bears_saving(confidence: float, price_ratio: float) -> bool:
    """Whether a match is sure enough to advertise that one price is this many times the other."""
    return confidence >= needed(SURE_FROM, price_ratio)


def price_ratio(first: Profile, second: Profile) -> float:
    """The higher price over the lower; 1 unless both are known in one currency."""
    ours, theirs = first.record.price, second.record.price
    if not ours or not theirs or first.record.currency != second.record.currency:
        return 1
    return float(max(ours, theirs) / min(ours, theirs))


class Joiner:
    """Clusters under the thresholds, the rules and the admin's decisions."""

    def __init__(self, index: Index, forbidden: Iterable[Edge] = ()) -> None:
        self.profiles = index.profiles
        self._index = index
        self._forbidden: dict[int, set[int]] = defaultdict(set)
        for first, second in forbidden:
            self._forbidden[first].add(second)
            self._forbidden[second].add(first)

    def join(self, starts: Iterable[Sequence[int]], scores: Mapping[Edge, float]) -> list[Cluster]:
        return cluster(starts, scores, JOIN_BY_MODEL_FROM, self._may_join)

    def are_kept_apart(self, ours: Sequence[int], theirs: Sequence[int]) -> bool:
        fewer, more = sorted((ours, theirs), key=len)
        return any(not self._forbidden[m].isdisjoint(more) for m in fewer if m in self._forbidden)

    def _may_join(self, ours: Sequence[int], theirs: Sequence[int], probability: float) -> bool:
        edges = list(product(ours[:MEMBERS_CHECKED], theirs[:MEMBERS_CHECKED]))
        pairs = [(self.profiles[a], self.profiles[b]) for a, b in edges]
        if probability < CERTAIN and (
            probability < _bar(pairs, len(self.profiles)) or self._shops_tell_apart(edges)
        ):
            return False
        return not self.are_kept_apart(ours, theirs) and not any(rules.conflict(*p) for p in pairs)

    def _shops_tell_apart(self, edges: list[Edge]) -> bool:
        """A shop that lists both sides takes them for two products, unless it repeats itself.

        One shop may do so by chance. Several do so only for the colours of a model.
        """
        shops: set[str] = set()
        repeating: set[str] = set()
        with_colours: set[str] = set()
        for first, second in edges:
            one, other = self.profiles[first], self.profiles[second]
            if (shop := one.record.shop) == other.record.shop:
                shops.add(shop)
                if repeat_score(self._index, first, second):
                    (with_colours if rules.are_colours(one, other) else repeating).add(shop)
        unexplained = shops - with_colours
        return len(unexplained) > 1 or not unexplained <= repeating


def _bar(pairs: list[tuple[Profile, Profile]], offers: int) -> float:
    ratios = [price_ratio(*pair) for pair in pairs]
    ratio, is_growth = math.sqrt(min(ratios) * max(ratios)), len(pairs) > 2
    is_small = offers < SMALL_CATALOGUE
    is_coded = not is_small and any(profile.is_coded for pair in pairs for profile in pair)
    shortest = rules.FULL_CODE if is_small else rules.SHORTEST_MODEL  # GU10 names no model
    if is_coded or any(rules.share_a_model(*pair, shortest) for pair in pairs):
        # A code is evidence enough for a wider gap in price.
        return needed(GROW_FROM if is_growth else JOIN_BY_MODEL_FROM, math.sqrt(ratio))
    return needed(GROW_FROM if is_growth else JOIN_FROM, ratio)
