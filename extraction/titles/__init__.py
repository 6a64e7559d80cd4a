"""What a product's title says: quantities, model codes, colour, pack size and condition."""

from extraction.titles.terms import colour, condition
from extraction.titles.totals import UnitQuantity, unit_quantity

__all__ = ["UnitQuantity", "colour", "condition", "unit_quantity"]
