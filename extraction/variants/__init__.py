"""Every variant that a product's page states, and the size that it states outside the name."""

from extraction.variants.offers import (
    MAX_VARIANTS,
    limit_notice,
    name_variant,
    page_variants,
    without_choice,
)
from extraction.variants.reader import with_variants
from extraction.variants.sizes import stated_size

__all__ = [
    "MAX_VARIANTS",
    "limit_notice",
    "name_variant",
    "page_variants",
    "stated_size",
    "with_variants",
    "without_choice",
]
