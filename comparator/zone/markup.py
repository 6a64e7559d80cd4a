"""A product page's schema.org markup, which says no more than the page does."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import json_script
from django.utils.safestring import SafeString, mark_safe

from comparator.analysis.products import ProductAnalysis
from comparator.core.money import plain


def product_markup(request: HttpRequest, analysis: ProductAnalysis) -> SafeString:
    product, summary, ranking = analysis.product, analysis.summary, analysis.ranking
    picture = request.build_absolute_uri(reverse("zone:picture", args=[product.pk]))
    data: dict[str, Any] = {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": product.name,
        "url": request.build_absolute_uri(product.get_absolute_url()),
        "gtin": product.gtin,
        "mpn": product.model_code,
        "image": (product.image_url or product.picture_id) and picture,
        "brand": product.brand and {"@type": "Brand", "name": product.brand},
    }
    if prices := [priced.price for priced in ranking.ranked if priced.price is not None]:
        data["offers"] = {
            "@type": "AggregateOffer",
            "priceCurrency": ranking.currency,
            "lowPrice": plain(min(prices), ranking.currency),
            "highPrice": plain(max(prices), ranking.currency),
            "offerCount": len(prices),
        }
    if summary and summary.rating and summary.review_count:
        data["aggregateRating"] = {
            "@type": "AggregateRating",
            "ratingValue": round(summary.rating, 1),
            "reviewCount": summary.review_count,
        }
    script = json_script({name: value for name, value in data.items() if value})
    return mark_safe(script.replace("application/json", "application/ld+json", 1))
