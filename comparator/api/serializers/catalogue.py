"""Products, offers and what hangs on them."""

from rest_framework import serializers

from comparator.api.serializers.fields import Amount
from comparator.catalogue.models import Category, PriceObservation, Review
from comparator.catalogue.ranking import Exclusion
from comparator.shops.models import Shop
from extraction.values import Availability, Condition


class ShopNameSerializer(serializers.ModelSerializer):
    class Meta:
        model = Shop
        fields = ["id", "name"]


class ShopSerializer(serializers.ModelSerializer):
    shipping_flat = Amount("currency", allow_null=True, required=False)
    free_shipping_from = Amount("currency", allow_null=True, required=False)

    class Meta:
        model = Shop
        fields = ["id", "name", "url", "currency", "shipping_flat", "free_shipping_from"]


class CategorySerializer(serializers.ModelSerializer):
    class Meta:
        model = Category
        fields = ["id", "name", "parent"]


class UnitPriceSerializer(serializers.Serializer):
    amount = Amount()
    unit = serializers.CharField()


class ProductSerializer(serializers.Serializer):
    """A product with its cheapest offer. The amounts are null when nobody can buy it."""

    id = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    brand = serializers.CharField(allow_blank=True)
    category = serializers.IntegerField(source="category_id", allow_null=True)
    currency = serializers.CharField()
    price = Amount("currency", allow_null=True)
    price_is_from = serializers.BooleanField()
    total = Amount("currency", allow_null=True, help_text="What the offers were ranked by.")
    includes_shipping = serializers.BooleanField()
    best_offer = serializers.IntegerField(source="best_offer_id", allow_null=True)
    best_shop = ShopNameSerializer(allow_null=True)
    shop_count = serializers.IntegerField()
    offer_count = serializers.IntegerField()
    rating = serializers.FloatField(allow_null=True)
    review_count = serializers.IntegerField()
    rates_date = serializers.DateField(allow_null=True)
    family = serializers.IntegerField(allow_null=True, help_text="Shared by its other sizes.")
    unit_price = UnitPriceSerializer(source="best_value", allow_null=True)


class OfferSerializer(serializers.Serializer):
    """`price`, `shipping` and `total` are with tax and in `currency`; null is unknown."""

    id = serializers.IntegerField(source="offer.pk")
    product = serializers.IntegerField(source="offer.product_id", allow_null=True)
    shop = ShopNameSerializer(source="offer.shop")
    name = serializers.CharField(source="offer.name")
    url = serializers.CharField(source="offer.url", allow_blank=True)
    currency = serializers.SerializerMethodField()
    price = Amount(allow_null=True)
    price_is_from = serializers.BooleanField(source="offer.price_is_from")
    shipping = Amount(allow_null=True)
    total = Amount(allow_null=True)
    unit_price = UnitPriceSerializer(allow_null=True)
    shop_currency = serializers.CharField(source="offer.currency", allow_blank=True)
    shop_price = Amount("offer.currency", source="offer.price", allow_null=True)
    shop_old_price = Amount("offer.currency", source="offer.old_price", allow_null=True)
    availability = serializers.ChoiceField([a.value for a in Availability], allow_blank=True)
    condition = serializers.ChoiceField([c.value for c in Condition], source="offer.condition")
    colour = serializers.CharField(source="offer.colour", allow_blank=True)
    variant = serializers.CharField(
        source="offer.variant", allow_blank=True, help_text="Its option values, as `1 kg / Beans`."
    )
    options = serializers.DictField(source="offer.options", child=serializers.CharField())
    not_ranked = serializers.ChoiceField(
        [e.value for e in Exclusion],
        source="exclusion",
        allow_null=True,
        help_text="Why it cannot be the cheapest.",
    )
    price_checked_at = serializers.DateTimeField(source="offer.price_checked_at", allow_null=True)
    stock_checked_at = serializers.DateTimeField(source="offer.stock_checked_at", allow_null=True)

    def get_currency(self, priced: object) -> str:
        return self.context["rates"].currency


class ObservationSerializer(serializers.ModelSerializer):
    shop = serializers.IntegerField(source="offer.shop_id")
    price = Amount("currency")

    class Meta:
        model = PriceObservation
        fields = ["offer", "shop", "observed_at", "price", "currency", "is_sold_out"]


class ReviewSerializer(serializers.ModelSerializer):
    shop = serializers.IntegerField(source="offer.shop_id")

    class Meta:
        model = Review
        fields = ["id", "offer", "shop", "text", "rating", "date"]
