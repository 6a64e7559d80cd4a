"""The admin's pages for the catalogue. Importing a module registers its pages."""

from comparator.catalogue.admin import (
    attention,
    categories,
    offers,
    products,
    rates,
    rematching,
    review,
)

__all__ = ["attention", "categories", "offers", "products", "rates", "rematching", "review"]
