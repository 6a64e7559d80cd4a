"""Average linkage: clusters join when their offers are alike on the whole, so nothing chains."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

Edge = tuple[int, int]

CERTAIN = 1.0  # one pair with this score speaks for both its clusters
UNSCORED_WEIGHT = 0.25  # a pair with no score counts as this much of a vote against


@dataclass(slots=True, eq=False)
class Cluster:
    members: list[int]
    probability: float = 1.0  # of the weakest join
    weakest_join: Edge | None = None
    links: dict[int, "_Link"] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class _Link:
    """All the scored pairs between two clusters."""

    total: float
    pairs: int
    best: tuple[float, Edge]

    def __add__(self, other: "_Link") -> "_Link":
        return _Link(self.total + other.total, self.pairs + other.pairs, max(self.best, other.best))


def cluster(
    starts: Iterable[Sequence[int]],
    scores: Mapping[Edge, float],
    threshold: float,
    may_join: Callable[[Sequence[int], Sequence[int], float], bool],
) -> list[Cluster]:
    """Join the starting groups, best first, while their mean score reaches the threshold."""
    clusters = _linked(starts, scores)
    queue = [
        (-_mean(one, clusters[other], link), name, other)
        for name, one in clusters.items()
        for other, link in one.links.items()
        if name < other
    ]
    heapq.heapify(queue)
    fresh_name = max(clusters, default=0)
    while queue and -queue[0][0] >= threshold:
        negated, first, second = heapq.heappop(queue)
        if first not in clusters or second not in clusters:
            continue
        if may_join(clusters[first].members, clusters[second].members, -negated):
            fresh_name += 1
            joined = _join(clusters, first, second, fresh_name, -negated)
            for other, link in joined.links.items():
                heapq.heappush(queue, (-_mean(joined, clusters[other], link), other, fresh_name))
    return list(clusters.values())


def _linked(starts: Iterable[Sequence[int]], scores: Mapping[Edge, float]) -> dict[int, Cluster]:
    clusters = {name: Cluster(list(members)) for name, members in enumerate(starts)}
    home = {member: name for name, one in clusters.items() for member in one.members}
    for edge, score in scores.items():
        if (first := home[edge[0]]) != (second := home[edge[1]]):
            _connect(clusters, first, second, _Link(score, 1, (score, edge)))
    return clusters


def _connect(clusters: dict[int, Cluster], first: int, second: int, link: _Link) -> None:
    if known := clusters[first].links.get(second):
        link += known
    clusters[first].links[second] = clusters[second].links[first] = link


def _mean(one: Cluster, other: Cluster, link: _Link) -> float:
    if link.best[0] == CERTAIN:
        return CERTAIN
    unscored = len(one.members) * len(other.members) - link.pairs
    return link.total / (link.pairs + UNSCORED_WEIGHT * unscored)


def _join(clusters: dict[int, Cluster], first: int, second: int, name: int, mean: float) -> Cluster:
    parts = {first: clusters.pop(first), second: clusters.pop(second)}
    joined = Cluster(parts[first].members + parts[second].members, mean)
    joined.weakest_join = parts[first].links[second].best[1]
    clusters[name] = joined
    for part_name, part in parts.items():
        if part.probability < joined.probability:
            joined.probability, joined.weakest_join = part.probability, part.weakest_join
        for other, link in part.links.items():
            if other not in parts:
                del clusters[other].links[part_name]
                _connect(clusters, name, other, link)
    return joined
