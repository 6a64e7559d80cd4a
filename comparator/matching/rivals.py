"""A pair among its rivals: the margin over the runner-up, and the offers that both resemble."""

import numpy as np

from comparator.matching.candidates import Pairs, distinct_pairs
from comparator.matching.forest import Column, Features

FRIENDS = 12
ROUNDS = 6
NOBODY = -1


class Friends:
    """Each offer's likeliest partners, best first."""

    def __init__(self, pairs: Pairs, scores: Column, offers: int) -> None:
        sources, targets, scores = _both_ways(pairs, scores)
        order = np.lexsort((-scores, sources))
        sources, targets, scores = sources[order], targets[order], scores[order]
        ranks = np.arange(len(sources)) - np.searchsorted(sources, sources)
        kept = ranks < FRIENDS
        self._who = np.full((offers, FRIENDS), NOBODY)
        self._scores = np.zeros((offers, FRIENDS), dtype=np.float32)
        self._who[sources[kept], ranks[kept]] = targets[kept]
        self._scores[sources[kept], ranks[kept]] = scores[kept]

    def introductions(self, least: float) -> Pairs:
        """Pairs of offers that are both likely partners of a third."""
        left, right = np.triu_indices(FRIENDS, 1)
        is_likely = self._scores[:, left] * self._scores[:, right] >= least
        found = [self._who[:, side][is_likely] for side in (left, right)]
        return distinct_pairs(np.column_stack(found))

    def features(self, pairs: Pairs, scores: Column) -> Features:
        first, second = pairs.T
        theirs, their_scores = self._who[second], self._scores[second]
        via = np.zeros((FRIENDS, len(pairs)), dtype=np.float32)
        for rank in range(FRIENDS):
            is_shared = self._who[first, rank, None] == theirs
            via[rank] = np.minimum(
                self._scores[first, rank], (their_scores * is_shared).sum(axis=1)
            )
        others = np.maximum(self._scores.sum(axis=1)[pairs.T] - scores, 0)
        fewer, more = np.sort(others, axis=0)
        lower, higher = np.sort(self._scores[pairs.T, 0], axis=0)
        shared = via.sum(axis=0)
        return {
            "best shared friend": via.max(axis=0),
            "shared friends of fewer": (shared + 0.1) / (fewer + 0.1),
            "shared friends of more": (shared + 0.1) / (more + 0.1),
            "own friends of fewer": fewer - shared,
            "own friends of more": more - shared,
            "short of lower best": lower - scores,
            "short of higher best": higher - scores,
        }


def margins(pairs: Pairs, scores: Column, shops: Column, listings: Column) -> Features:
    """How far each offer prefers the other to the runner-up in the other's shop.

    Offers with one number in `listings` are a shop's repeats, and so no rivals of each other.
    """
    sources, targets, both = _both_ways(pairs, scores)
    _, contest = np.unique(sources << 32 | shops[targets], return_inverse=True)
    rivals, is_winner, runners_up = _rivals(both, contest, listings[targets])
    weaker, stronger = np.sort(rivals.reshape(2, -1), axis=0)
    _, entrant = np.unique(contest << 32 | listings[targets], return_inverse=True)
    owners = np.zeros(len(both), dtype=np.int64)
    owners[contest] = sources
    doubts = np.bincount(owners, runners_up, len(shops))
    hopes = np.bincount(sources, both * is_winner, len(shops))
    clearer, vaguer = np.sort((doubts / (hopes + 0.5))[pairs.T], axis=0)
    return {
        "rivalry around clearer": clearer,
        "rivalry around vaguer": vaguer,
        "assigned margin": _assigned(both, contest, entrant),
        "weaker rival": weaker,
        "stronger rival": stronger,
        "wider margin": _log_odds(scores) - _log_odds(weaker),
        "narrower margin": _log_odds(scores) - _log_odds(stronger),
    }


def closeness(pairs: Pairs, lacking: Column, shops: Column, listings: Column) -> Features:
    """How much less the two titles leave over than either does with a rival in the other's shop."""
    sources, targets, both = _both_ways(pairs, 1 / (1 + lacking))
    _, contest = np.unique(sources << 32 | shops[targets], return_inverse=True)
    wider, narrower = np.sort(_rivals(both, contest, listings[targets])[0].reshape(2, -1), axis=0)
    own = both[: len(pairs)]
    return {"wider wording margin": own - wider, "narrower wording margin": own - narrower}


def _rivals(scores: Column, contest: Column, entrants: Column) -> tuple[Column, Column, Column]:
    """Each entry's best rival, whether it wins its contest, and each contest's runner-up."""
    order = np.lexsort((-scores, contest))
    winners = order[np.searchsorted(contest[order], contest)]
    is_winner = entrants == entrants[winners]
    runners_up = np.zeros(len(scores))
    np.maximum.at(runners_up, contest[~is_winner], scores[~is_winner])
    return np.where(is_winner, runners_up[contest], scores[winners]), is_winner, runners_up


def _assigned(scores: Column, contest: Column, entrant: Column) -> Column:
    """Log odds if an offer has one partner in a shop, so that a rival who is taken counts less.

    This is belief propagation for bipartite matching.
    """
    odds = np.exp(_log_odds(scores))
    claims, competition = odds, np.ones(len(odds))
    for _ in range(ROUNDS):
        others = np.bincount(contest, claims)[contest] - np.bincount(entrant, claims)[entrant]
        competition = 1 + others
        claims = odds / np.roll(competition, len(odds) // 2)
    return np.log(claims / competition)[: len(odds) // 2]


def _both_ways(pairs: Pairs, scores: Column) -> tuple[Column, Column, Column]:
    return pairs.T.ravel(), pairs.T[::-1].ravel(), np.tile(scores, 2)


def _log_odds(probabilities: Column) -> Column:
    return np.log((probabilities + 0.005) / (1.005 - probabilities))
