"""What is never the price, on a product's page and in a listing alike.

The price is what anyone pays today for one new item. These rules follow from that, so they are
not learned: each names a label that `wording`, the styling or `comparisons` gives an amount.
"""

FORMER_PRICES = frozenset(["struck", "old_price"])
ON_TERMS = frozenset(["member", "multi_buy", "instalment", "unit_price"])
# Their words also stand beside real prices, so markup may still vouch for the amount.
SIDE_AMOUNTS = frozenset(
    ["saving", "shipping", "free_shipping", "threshold", "extra", "range_end", "adjustment"]
)
OTHER_AMOUNTS = FORMER_PRICES | ON_TERMS | SIDE_AMOUNTS
