from comparator.catalogue.models.categories import (
    AttributeAlias,
    Category,
    CategoryEdit,
    FormerCategory,
    ShopCategory,
)
from comparator.catalogue.models.matching import (
    CandidateKey,
    Edit,
    KeptApart,
    KnownBrand,
    KnownWord,
    MatchAnswer,
    MatchingState,
    PendingOffer,
    Rematch,
    UnsurePair,
)
from comparator.catalogue.models.offers import (
    Offer,
    PriceObservation,
    ProblemReport,
    Review,
)
from comparator.catalogue.models.products import (
    FamilyKey,
    Product,
    ProductAttribute,
    ProductQuery,
    ProductSummary,
)
from comparator.catalogue.models.rates import ExchangeRate, SiteCurrency

__all__ = [
    "AttributeAlias",
    "CandidateKey",
    "Category",
    "CategoryEdit",
    "Edit",
    "ExchangeRate",
    "FamilyKey",
    "FormerCategory",
    "KeptApart",
    "KnownBrand",
    "KnownWord",
    "MatchAnswer",
    "MatchingState",
    "Offer",
    "PendingOffer",
    "PriceObservation",
    "ProblemReport",
    "Product",
    "ProductAttribute",
    "ProductQuery",
    "ProductSummary",
    "Rematch",
    "Review",
    "ShopCategory",
    "SiteCurrency",
    "UnsurePair",
]
