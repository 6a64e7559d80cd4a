from collections import Counter

from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from comparator.analysis.basket import Item, plan_basket
from comparator.api.serializers.baskets import BasketPlanSerializer, BasketSerializer
from comparator.api.views.base import Resource
from comparator.catalogue.loading import colour_key


class Baskets(Resource):
    permission_classes = [AllowAny]
    serializer_class = BasketSerializer

    @extend_schema(request=BasketSerializer, responses={200: BasketPlanSerializer})
    def create(self, request: Request) -> Response:
        """The best single shop and the cheapest split for a list. Nothing is stored."""
        basket = self.given(BasketSerializer)
        quantities: Counter[Item] = Counter()
        for item in basket["items"]:
            quantities[Item(item["product"], colour_key(item["colour"]))] += item["quantity"]
        return self.answer(BasketPlanSerializer, plan_basket(quantities, basket.get("max_shops")))
