"""The cheapest choice of one quote for each product, as an integer program solved by HiGHS.

Each shop has a few tariffs: a shipping fee, perhaps with a least subtotal. The program opens at
most one tariff in each shop, and buys each product under an open tariff that can carry it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from comparator.analysis.basket.quotes import Quote, by_shop, subtotal, total_cost
from comparator.catalogue.shipping import FREE

TIME_LIMIT_S = 0.7
SOLVER_OPTIONS = {
    "mip_rel_gap": 0.0,
    # On programs this small, these refinements take more time than they save.
    "mip_allow_restart": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 0,
}


@dataclass(frozen=True)
class Choice:
    quotes: list[Quote] | None  # None when no way to buy everything was found
    is_proven: bool


@dataclass(frozen=True)
class _Tariff:
    fee: Decimal
    least_subtotal: Decimal
    quotes: list[Quote]


def cheapest_choice(
    quotes: Sequence[Quote], max_shops: int, time_limit_s: float = TIME_LIMIT_S
) -> Choice:
    import highspy  # slow to import, and only the basket needs it

    solver = highspy.Highs()
    solver.silent()
    for name, value in {**SOLVER_OPTIONS, "time_limit": time_limit_s}.items():
        solver.setOptionValue(name, value)
    purchases = _state_program(solver, quotes, max_shops)
    solver.run()
    is_proven = solver.getModelStatus() != highspy.HighsModelStatus.kTimeLimit
    if solver.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
        return Choice(None, is_proven)
    values = solver.getSolution().col_value
    return Choice([quote for column, quote in purchases.items() if values[column] > 0.5], is_proven)


def _state_program(solver: Any, quotes: Sequence[Quote], max_shops: int) -> dict[int, Quote]:
    """Give the solver the program, and return the quote that each purchase's column stands for."""
    costs: list[Decimal] = []
    rows: list[tuple[float, float, dict[int, float]]] = []
    purchases: dict[int, Quote] = {}
    all_tariffs: list[int] = []
    ways_to_buy = defaultdict(list)
    for offered in by_shop(quotes).values():
        shop_tariffs = []
        for tariff in _tariffs(offered):
            opened = len(costs)
            carried = dict(enumerate(tariff.quotes, start=opened + 1))
            costs += [tariff.fee, *(quote.amount for quote in tariff.quotes)]
            rows += [(-1, 0, {column: 1, opened: -1}) for column in carried]
            if least := tariff.least_subtotal:
                # No line can do more than reach the threshold; saying so tightens the bound.
                spent = {column: float(min(q.amount, least)) for column, q in carried.items()}
                rows.append((0, solver.inf, spent | {opened: -float(least)}))
            for column, quote in carried.items():
                ways_to_buy[quote.product].append(column)
            purchases |= carried
            shop_tariffs.append(opened)
        rows.append((0, 1, dict.fromkeys(shop_tariffs, 1)))
        all_tariffs += shop_tariffs
    rows.append((0, max_shops, dict.fromkeys(all_tariffs, 1)))
    rows += [(1, 1, dict.fromkeys(columns, 1)) for columns in ways_to_buy.values()]

    solver.addBinaries(len(costs), obj=[float(cost) for cost in costs])
    for lowest, highest, terms in rows:
        solver.addRow(lowest, highest, len(terms), list(terms), list(terms.values()))
    return purchases


def _tariffs(offered: list[Quote]) -> Iterator[_Tariff]:
    thresholds = {q.rule.free_from for q in offered if q.rule.rate and q.rule.free_from}
    reachable = (threshold for threshold in sorted(thresholds) if threshold <= subtotal(offered))
    for least_subtotal in (FREE, *reachable):
        needs = [(quote, quote.shipping(least_subtotal)) for quote in offered]
        for fee in sorted({need for _, need in needs}):
            yield _Tariff(fee, least_subtotal, [quote for quote, need in needs if need <= fee])


def best_single_shop(quotes: Sequence[Quote]) -> list[Quote] | None:
    """None when no shop has everything."""
    products = {quote.product for quote in quotes}
    orders = []
    for offered in by_shop(quotes).values():
        if {quote.product for quote in offered} == products:
            has_choice = len(offered) > len(products)
            orders.append(cheapest_choice(offered, 1).quotes if has_choice else offered)
    return min(filter(None, orders), key=total_cost, default=None)
