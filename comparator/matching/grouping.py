"""From records to products: candidates, scores, rules and clusters, in that order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from statistics import fmean

from comparator.matching.answers import telling_leftovers
from comparator.matching.candidates import Index, KeyCounts
from comparator.matching.clustering import CERTAIN, Cluster, Edge
from comparator.matching.contests import contested
from comparator.matching.decision import UNSURE_FROM, Joiner
from comparator.matching.profiles import Profile, read_profile
from comparator.matching.reasons import explain
from comparator.matching.records import Group, Lessons, Matching, Pair, Record
from comparator.matching.scoring import Comparer, final_scores, shipped_scorer, survey
from comparator.matching.sizes import hide_other_sizes


def match(
    new: Sequence[Record],
    known: Mapping[str, Sequence[Record]] | None = None,
    apart: Iterable[tuple[str, str]] = (),
    counts: KeyCounts | None = None,
    lessons: Lessons | None = None,
) -> Matching:
    """Group new offers with each other and with known products, which are never split.

    `known` holds the new offers' neighbours by product, and `apart` pairs of offers that must not
    share a group. Give `counts` and `lessons` when these records are only a part of the catalogue.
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
    comparer, scorer = Comparer(index, lessons), shipped_scorer()
    surveyed = survey(comparer, comparer.alone(comparer.candidates), scorer.alone)
    all_scores = final_scores(comparer, surveyed, scorer.in_context)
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
        confidence={
            records[position].id: mean
            for position, mean in _confidence(clusters, all_scores, index).items()
        },
        words=surveyed.words,
    )


def _confidence(
    clusters: list[Cluster], scores: Mapping[Edge, float], index: Index
) -> dict[int, float]:
    """Each offer's mean score with the other shops' offers in its cluster."""
    home = {member: found for found in clusters for member in found.members}
    with_mates = defaultdict(list)
    for (a, b), probability in scores.items():
        if home[a] is home[b] and index.shops[a] != index.shops[b]:
            with_mates[a].append(probability)
            with_mates[b].append(probability)
    return {member: CERTAIN if CERTAIN in own else fmean(own) for member, own in with_mates.items()}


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
        first, second = joiner.profiles[a], joiner.profiles[b]
        ours, theirs = ([joiner.profiles[at] for at in home[end].members] for end in (a, b))
        # The admin sees only the pair, and one answer would merge the sizes behind it.
        hides_sizes = hide_other_sizes(first, second, ours, theirs)
        if not (hides_sizes or joiner.are_kept_apart(home[a].members, home[b].members)):
            reasons, words = explain(first, second), telling_leftovers(first, second)
            unsure.append(Pair(first.record.id, second.record.id, -negated, reasons, words))
    return unsure
