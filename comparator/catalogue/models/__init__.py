from comparator.catalogue.models.categories import Category, ShopCategory
from comparator.catalogue.models.matching import PendingOffer
from comparator.catalogue.models.offers import Offer, PriceObservation, ProblemReport, Review
from comparator.catalogue.models.products import Product, ProductAttribute, ProductSummary
from comparator.catalogue.models.rates import ExchangeRate, SiteCurrency

__all__ = [
    "Category",
    "ExchangeRate",
    "Offer",
    "PendingOffer",
    "PriceObservation",
    "ProblemReport",
    "Product",
    "ProductAttribute",
    "ProductSummary",
    "Review",
    "ShopCategory",
    "SiteCurrency",
]
