"""Joins that were made for want of a rival, who has now arrived."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from comparator.matching.clustering import Cluster, Edge

SUITOR_FROM = 0.1
SOUND_FROM = 0.5  # the present partners' mean score, now that the newcomer is their rival
LEAD = 0.2  # of the newcomer's score over that mean


def contested(
    products: Sequence[Sequence[int]], clusters: Sequence[Cluster], scores: Mapping[Edge, float]
) -> set[int]:
    """The offers on both sides, where a newcomer cannot join a product but unsettles it."""
    partners = {member: members for members in products for member in members}
    home = {member: found.members for found in clusters for member in found.members}
    suitors: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for edge, score in scores.items():
        for known, new in (edge, edge[::-1]):
            is_left_out = new not in partners and home[new] is not home[known]
            if score >= SUITOR_FROM and is_left_out and len(partners.get(known, ())) > 1:
                suitors[known].append((score, new))
    offers: set[int] = set()
    for known, candidates in suitors.items():
        score, new = max(candidates)
        edges = ((min(known, p), max(known, p)) for p in partners[known] if p != known)
        present = fmean(scores.get(edge, 0) for edge in edges)
        if present < SOUND_FROM or score >= present + LEAD:
            offers.update(home[known], home[new])
    return offers
