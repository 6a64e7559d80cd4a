"""What a product's title says: quantities, model codes, colour, pack size and condition."""

from extraction.titles.quantities import UnitQuantity, unit_quantity
from extraction.titles.terms import colour, condition

__all__ = ["UnitQuantity", "colour", "condition", "unit_quantity"]
