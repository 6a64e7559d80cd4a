from rest_framework import serializers

from comparator.analysis.basket import MAX_LINES, MAX_QUANTITY, BasketPlan
from comparator.api.serializers.catalogue import OfferSerializer, ShopNameSerializer
from comparator.api.serializers.fields import Amount


class BasketItemSerializer(serializers.Serializer):
    product = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    quantity = serializers.IntegerField(min_value=1, max_value=MAX_QUANTITY, default=1)
    colour = serializers.CharField(max_length=100, allow_blank=True, default="")


class BasketSerializer(serializers.Serializer):
    items = serializers.ListField(child=BasketItemSerializer(), min_length=1, max_length=MAX_LINES)
    max_shops = serializers.IntegerField(min_value=1, max_value=MAX_LINES, required=False)


class LineSerializer(serializers.Serializer):
    offer = OfferSerializer(source="priced")
    quantity = serializers.IntegerField()
    amount = Amount()


class OrderSerializer(serializers.Serializer):
    shop = ShopNameSerializer()
    lines = LineSerializer(many=True)
    subtotal = Amount()
    shipping = Amount(allow_null=True)
    total = Amount()


class PurchaseSerializer(serializers.Serializer):
    orders = OrderSerializer(many=True)
    total = Amount()


class BasketPlanSerializer(serializers.Serializer):
    currency = serializers.CharField()
    includes_shipping = serializers.BooleanField()
    rates_date = serializers.DateField(allow_null=True)
    unavailable = serializers.SerializerMethodField()
    single = PurchaseSerializer(allow_null=True, help_text="Null when no shop has everything.")
    split = PurchaseSerializer(allow_null=True, help_text="Null when the cap cannot be met.")
    is_optimal = serializers.BooleanField()

    def get_unavailable(self, plan: BasketPlan) -> list[int]:
        return [product.pk for product in plan.unavailable]
