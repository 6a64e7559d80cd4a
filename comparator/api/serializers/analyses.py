"""The four analyses."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from comparator.analysis.prices import Verdict
from comparator.analysis.products import ProductAnalysis
from comparator.api.serializers.catalogue import (
    OfferSerializer,
    ProductSerializer,
    ShopNameSerializer,
)
from comparator.api.serializers.fields import Amount


class RecommendationSerializer(serializers.Serializer):
    offer = serializers.IntegerField(source="priced.offer.pk")
    is_cheapest = serializers.BooleanField()
    reason = serializers.CharField()


class AttributeSerializer(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.CharField()


class SizeSerializer(serializers.Serializer):
    product = serializers.IntegerField(source="product.pk")
    size = serializers.CharField(source="label")


class ProductAnalysisSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="product.pk")
    name = serializers.CharField(source="product.name")
    brand = serializers.CharField(source="product.brand", allow_blank=True)
    gtin = serializers.CharField(source="product.gtin", allow_blank=True)
    model_code = serializers.CharField(source="product.model_code", allow_blank=True)
    category = serializers.IntegerField(source="product.category_id", allow_null=True)
    attributes = AttributeSerializer(many=True)
    colours = serializers.ListField(child=serializers.CharField())
    currency = serializers.CharField(source="ranking.currency")
    includes_shipping = serializers.BooleanField(source="ranking.includes_shipping")
    rates_date = serializers.DateField(source="ranking.rates_date", allow_null=True)
    best_offer = serializers.IntegerField(source="ranking.winner.offer.pk", allow_null=True)
    offers = serializers.SerializerMethodField(help_text="Cheapest first, then the unranked.")
    recommendation = RecommendationSerializer(allow_null=True)
    cheaper = ProductSerializer(source="alternatives.cheaper", many=True)
    similar = ProductSerializer(source="alternatives.similar", many=True)
    family = serializers.IntegerField(source="product.family", allow_null=True)
    size = serializers.CharField(source="product.size", allow_blank=True)
    sizes = SizeSerializer(source="family.sizes", many=True, default=[])

    @extend_schema_field(OfferSerializer(many=True))
    def get_offers(self, analysis: ProductAnalysis) -> object:
        offers = analysis.ranking.ranked + analysis.ranking.unranked
        return OfferSerializer(offers, many=True, context=self.context).data


class SpanSerializer(serializers.Serializer):
    start = serializers.DateTimeField()
    end = serializers.DateTimeField()
    price = Amount()


class ShopHistorySerializer(serializers.Serializer):
    shop = ShopNameSerializer()
    spans = SpanSerializer(many=True)


class PriceWindowSerializer(serializers.Serializer):
    days = serializers.IntegerField()
    days_known = serializers.IntegerField()
    low = Amount()
    mean = Amount()
    high = Amount()


class UnseenWasPriceSerializer(serializers.Serializer):
    offer = serializers.IntegerField(source="offer.pk")
    currency = serializers.CharField(source="offer.currency")
    was = Amount("offer.currency")
    highest_seen = Amount("offer.currency")
    since = serializers.DateTimeField()
    is_watched_long = serializers.BooleanField()


class PriceAnalysisSerializer(serializers.Serializer):
    currency = serializers.CharField()
    today = Amount(allow_null=True)
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    since = serializers.DateTimeField(allow_null=True)
    windows = PriceWindowSerializer(many=True)
    histories = ShopHistorySerializer(many=True)
    unseen_was_prices = UnseenWasPriceSerializer(many=True)


class AspectSerializer(serializers.Serializer):
    name = serializers.CharField()
    count = serializers.IntegerField()
    sentences = serializers.ListField(child=serializers.CharField())


class ReviewAnalysisSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    distribution = serializers.DictField(child=serializers.IntegerField())
    mean = serializers.FloatField(allow_null=True)
    adjusted_mean = serializers.FloatField(allow_null=True)
    sentiments = serializers.DictField(child=serializers.IntegerField())
    unjudged = serializers.IntegerField()
    praised = AspectSerializer(many=True)
    criticised = AspectSerializer(many=True)


class StandingSerializer(serializers.Serializer):
    shop = ShopNameSerializer()
    category = serializers.IntegerField(source="category.pk", allow_null=True)
    products = serializers.IntegerField()
    compared = serializers.IntegerField()
    wins = serializers.IntegerField()
    win_share = serializers.FloatField(allow_null=True)
    mean_premium = serializers.FloatField(allow_null=True)
    mean_lead = serializers.FloatField(allow_null=True)


class PriceBandSerializer(serializers.Serializer):
    low = Amount()
    high = Amount()
    products = serializers.IntegerField()


class SubcategorySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    products = serializers.IntegerField()


class CategoryAnalysisSerializer(serializers.Serializer):
    currency = serializers.CharField()
    products = serializers.IntegerField()
    compared = serializers.IntegerField()
    children = SubcategorySerializer(many=True)
    bands = PriceBandSerializer(many=True)
    best_value = ProductSerializer(many=True)
    standings = StandingSerializer(many=True)


class ShopAnalysisSerializer(serializers.Serializer):
    overall = StandingSerializer()
    by_category = StandingSerializer(many=True)
    best_deals = ProductSerializer(many=True)
