"""From records to products: candidates, scores, rules and clusters, in that order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from operator import attrgetter

from comparator.matching import rules
from comparator.matching.candidates import Index, KeyCounts
from comparator.matching.clustering import CERTAIN, Cluster, Edge, cluster
from comparator.matching.contests import contested
from comparator.matching.doubts import is_firmly_doubtful
from comparator.matching.profiles import Profile, read_profile
from comparator.matching.reasons import explain
from comparator.matching.records import Group, Matching, Pair, Record
from comparator.matching.repeats import repeat_score
from comparator.matching.scoring import score, shipped_scorer

JOIN_FROM = 0.5
GROW_FROM = 0.62  # a wrong join of more than two offers makes several wrong pairs
UNSURE_FROM = 0.25
MEMBERS_CHECKED = 50  # of each cluster against the rules, so that a huge one stays affordable


def match(
    new: Sequence[Record],
    known: Mapping[str, Sequence[Record]] | None = None,
    apart: Iterable[tuple[str, str]] = (),
    counts: KeyCounts | None = None,
) -> Matching:
    """Group new offers with each other and with known products, which are never split.

    `known` holds the new offers' neighbours by product, and `apart` pairs of offers that must not
    share a group. Give `counts` when these records are only a part of the catalogue.
    """
    if not new:
        return Matching([], [])
    known = known or {}
    owners = {record.id: name for name, records in known.items() for record in records}
    records = _sorted_by_id([*new, *(record for group in known.values() for record in group)])
    profiles = [read_profile(record) for record in records]
    places = {record.id: position for position, record in enumerate(records)}
    fresh = sorted(places[record.id] for record in new)
    index = Index(profiles, counts)
    all_scores = score(index, fresh, shipped_scorer())
    scores = {
        edge: probability
        for edge, probability in all_scores.items()
        if not all(records[position].id in owners for position in edge)
    }
    starts = [[places[record.id] for record in known[name]] for name in sorted(known)]
    forbidden = [(places[a], places[b]) for a, b in apart if a in places and b in places]
    joiner = Joiner(index, forbidden)
    clusters = joiner.join([*starts, *([position] for position in fresh)], scores)
    groups = (_group(found, profiles, owners) for found in clusters)
    return Matching(
        groups=sorted((group for group in groups if group.records), key=attrgetter("records")),
        unsure=_unsure(clusters, scores, joiner),
        contested=tuple(records[at].id for at in sorted(contested(starts, clusters, all_scores))),
    )


class Joiner:
    """Clusters under the rules and the admin's decisions."""

    def __init__(self, index: Index, forbidden: Iterable[Edge] = ()) -> None:
        self.profiles = index.profiles
        self._index = index
        self._forbidden: dict[int, set[int]] = defaultdict(set)
        for first, second in forbidden:
            self._forbidden[first].add(second)
            self._forbidden[second].add(first)

    def join(self, starts: Iterable[Sequence[int]], scores: Mapping[Edge, float]) -> list[Cluster]:
        return cluster(starts, scores, JOIN_FROM, self._may_join)

    def are_kept_apart(self, ours: Sequence[int], theirs: Sequence[int]) -> bool:
        fewer, more = sorted((ours, theirs), key=len)
        return any(not self._forbidden[m].isdisjoint(more) for m in fewer if m in self._forbidden)

    def _may_join(self, ours: Sequence[int], theirs: Sequence[int], probability: float) -> bool:
        pairs = list(product(ours[:MEMBERS_CHECKED], theirs[:MEMBERS_CHECKED]))
        return not (
            (len(pairs) > 1 and probability < GROW_FROM)
            or self.are_kept_apart(ours, theirs)
            or (probability < CERTAIN and self._shops_tell_apart(pairs))
            or any(rules.conflict(self.profiles[a], self.profiles[b]) for a, b in pairs)
            or (probability < CERTAIN and len(pairs) > 1 and self._hold_a_doubt(pairs))
        )

    def _hold_a_doubt(self, pairs: list[Edge]) -> bool:
        return any(is_firmly_doubtful(self.profiles[a], self.profiles[b]) for a, b in pairs)

    def _shops_tell_apart(self, pairs: list[Edge]) -> bool:
        """A shop that lists both sides takes them for two products, unless it repeats itself.

        One shop may do so by chance. Several do so only for the colours of a model.
        """
        shops: set[str] = set()
        repeating: set[str] = set()
        with_colours: set[str] = set()
        for first, second in pairs:
            one, other = self.profiles[first], self.profiles[second]
            if (shop := one.record.shop) == other.record.shop:
                shops.add(shop)
                if repeat_score(self._index, first, second):
                    (with_colours if rules.are_colours(one, other) else repeating).add(shop)
        unexplained = shops - with_colours
        return len(unexplained) > 1 or not unexplained <= repeating


def _sorted_by_id(records: list[Record]) -> list[Record]:
    """So that the order of the input cannot change the result."""
    for name, count in Counter(record.id for record in records).most_common(1):
        if count > 1:
            raise ValueError(f"The id '{name}' is given {count} times.")
    return sorted(records, key=attrgetter("id"))


def _group(found: Cluster, profiles: Sequence[Profile], owners: Mapping[str, str]) -> Group:
    ids = sorted(profiles[position].record.id for position in found.members)
    join = found.weakest_join
    return Group(
        records=tuple(name for name in ids if name not in owners),
        products=tuple(sorted({owners[name] for name in ids if name in owners})),
        probability=found.probability,
        reasons=explain(profiles[join[0]], profiles[join[1]]) if join else (),
    )


def _unsure(clusters: list[Cluster], scores: Mapping[Edge, float], joiner: Joiner) -> list[Pair]:
    """The likeliest pair between any two clusters that stayed apart."""
    home = {member: found for found in clusters for member in found.members}
    likely = sorted((-p, edge) for edge, p in scores.items() if p >= UNSURE_FROM)
    seen, unsure = set(), []
    for negated, (a, b) in likely:
        sides = frozenset((home[a], home[b]))
        if len(sides) == 1 or sides in seen:
            continue
        seen.add(sides)
        if not joiner.are_kept_apart(home[a].members, home[b].members):
            first, second = joiner.profiles[a], joiner.profiles[b]
            unsure.append(Pair(first.record.id, second.record.id, -negated, explain(first, second)))
    return unsure
