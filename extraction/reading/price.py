"""Choosing the price among the candidates, or choosing none."""

import math
import tomllib
from decimal import Decimal
from functools import cache
from importlib.resources import files

from extraction.money import Locale, read_currency
from extraction.reading.claims import Claim
from extraction.reading.comparisons import is_taxed, is_taxed_exactly
from extraction.reading.layout import ELSEWHERE
from extraction.reading.other_amounts import FORMER_PRICES, OTHER_AMOUNTS
from extraction.reading.price_features import Candidate
from extraction.values import Evidence, PriceCandidate, Reading

LEAST_CONFIDENCE = 0.55
_LEAST_RIVAL_CONFIDENCE = 0.01
_MOST_RIVALS = 5
_OLD_PRICE_REACH = 200
_REDUCED = ("undercut_usual", "undercut_by_sale", "discounted")
_EXPLANATIONS = OTHER_AMOUNTS | {
    *("net_of_shown_tax", "undercut_usual", "second_hand", "unselected", "without_tax"),
    *("discounted", "undercut_by_sale", "cheaper_than_full"),
}

Ranking = list[tuple[float, Candidate]]


@cache
def _weights() -> dict[str, float]:
    weights = files("extraction.reading").joinpath("price_weights.toml")
    return tomllib.loads(weights.read_text(encoding="utf-8"))


def _rank(candidates: list[Candidate]) -> Ranking:
    """Each amount's best candidate with its probability, best first. "No price" takes the rest."""
    weights = _weights()
    best: dict[Decimal, tuple[float, Candidate]] = {}
    for candidate in candidates:
        terms = (weights.get(name, 0) * value for name, value in candidate.features.items())
        score = sum(terms) if candidate.may_be_price else -math.inf
        if candidate.amount not in best or score > best[candidate.amount][0]:
            best[candidate.amount] = (score, candidate)
    total = 1 + sum(math.exp(score) for score, _ in best.values())
    ranking = [(math.exp(score) / total, candidate) for score, candidate in best.values()]
    return sorted(ranking, key=lambda pair: -pair[0])


def set_price(
    reading: Reading, candidates: list[Candidate], claims: list[Claim], locale: Locale
) -> Candidate | None:
    """Fills in the price with its evidence and rivals, and returns the winner."""
    ranking = _rank(candidates)
    claimed = {claim.reading.price for claim in claims}
    offers = [
        PriceCandidate(each.amount, _currency(each, claims, locale), _evidence(each, claims, share))
        for share, each in ranking
        if share >= _LEAST_RIVAL_CONFIDENCE or each.amount in claimed
    ]
    if not ranking or ranking[0][0] < LEAST_CONFIDENCE:
        reading.rivals = offers[:_MOST_RIVALS]
        return None
    winner, chosen = ranking[0][1], offers[0]
    reading.price, reading.currency = chosen.amount, chosen.currency
    reading.sources["price"] = reading.sources["currency"] = chosen.evidence
    reading.rivals = offers[1 : _MOST_RIVALS + 1]
    reading.disputed = _is_disputed(winner, chosen.currency, ranking, candidates, claims)
    reading.price_is_from = _is_from(winner, claims)
    _set_old_price(reading, winner, candidates, claims)
    return winner


def _currency(candidate: Candidate, claims: list[Claim], locale: Locale) -> str | None:
    """The printed sign decides; markup says which currency a shared sign means."""
    agreeing_first = sorted(claims, key=lambda claim: claim.reading.price != candidate.amount)
    stated = [claim.reading.currency for claim in agreeing_first if claim.reading.currency]
    likely = Locale(locale.language, locale.territory, (*stated, *locale.currencies))
    sign = candidate.mention.amount.sign if candidate.mention else ""
    return read_currency(sign, likely) if sign else likely.currency


def _evidence(candidate: Candidate, claims: list[Claim], share: float) -> Evidence:
    sources = [claim.source for claim in claims if claim.reading.price == candidate.amount]
    if candidate.mention:
        sources.append("text")
    printed = candidate.mention.line if candidate.mention else str(candidate.amount)
    return Evidence(" + ".join(dict.fromkeys(sources)), printed, round(share, 3))


def _is_disputed(
    winner: Candidate,
    currency: str | None,
    ranking: Ranking,
    candidates: list[Candidate],
    claims: list[Claim],
) -> bool:
    """Whether markup and the visible page name different prices, and the page does not say why."""
    explained = {each.amount for each in candidates if each.signs & _EXPLANATIONS}
    if winner.mention is None:
        return any(share > 0.1 and each.amount not in explained for share, each in ranking[1:])
    trusted = [
        claim
        for claim in claims
        if claim.reading.price and claim.source != "script" and not claim.has_expired
    ]
    if any(winner.amount in {claim.reading.price, *claim.other_prices} for claim in trusted):
        return False
    explained |= {each.amount for each in candidates if _is_net_of(each.amount, winner)}
    return any(
        claim.reading.price not in explained
        and claim.reading.currency in (None, currency)
        and not (claim.reading.price_is_from and (claim.reading.price or 0) < winner.amount)
        for claim in trusted
    )


def _is_net_of(amount: Decimal, shown: Candidate) -> bool:
    """Markup often leaves out the tax that the printed price includes."""
    is_inclusive = "with_tax" in shown.signs and is_taxed(amount, shown.amount)
    return is_inclusive or is_taxed_exactly(amount, shown.amount)


def _is_from(winner: Candidate, claims: list[Claim]) -> bool:
    if winner.mention:
        return not winner.mention.labels.isdisjoint(("from", "range_start", "unselected"))
    return any(each.reading.price_is_from for each in claims if each.reading.price == winner.amount)


def _set_old_price(
    reading: Reading, winner: Candidate, candidates: list[Candidate], claims: list[Claim]
) -> None:
    places = [
        each.mention.amount.start
        for each in candidates
        if each.mention
        and each.amount == winner.amount
        and each.mention.zones.isdisjoint(ELSEWHERE)
    ]
    for each in candidates:
        mention = each.mention
        if not mention or each.amount <= winner.amount or mention.zones & (ELSEWHERE | {"hidden"}):
            continue
        is_former = mention.labels & FORMER_PRICES or not each.signs.isdisjoint(_REDUCED)
        is_near = any(abs(mention.amount.start - place) < _OLD_PRICE_REACH for place in places)
        if is_former and is_near and not mention.labels & {"unit_price", "without_tax"}:
            reading.old_price = each.amount
            reading.sources["old_price"] = Evidence("text", mention.line, 0.9)
            return
    for claim in claims:
        if claim.reading.price == winner.amount < (claim.reading.old_price or 0):
            reading.old_price = claim.reading.old_price
            reading.sources["old_price"] = Evidence(claim.source, str(reading.old_price), 0.9)
            return
