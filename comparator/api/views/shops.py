from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from comparator.analysis.categories import analyse_category
from comparator.analysis.current import catch_up
from comparator.analysis.standings import analyse_shop
from comparator.api.serializers import analyses, catalogue, managing
from comparator.api.views.base import Resource
from comparator.catalogue.models import Category
from comparator.shops.models import Shop


class Shops(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    Resource,
):
    """Anyone reads shops, and staff change them. A new shop is visited within seconds."""

    queryset = Shop.objects.order_by("pk")

    def get_serializer_class(self) -> type[BaseSerializer]:
        is_public = self.action in ("list", "retrieve")
        return catalogue.ShopSerializer if is_public else managing.ShopSettingsSerializer

    @action(detail=True, url_path="settings", permission_classes=[IsAdminUser])
    def all_settings(self, request: Request, pk: str) -> Response:
        """Staff: how the shop is visited."""
        return self.retrieve(request)

    @extend_schema(responses=analyses.ShopAnalysisSerializer)
    @action(detail=True)
    def analysis(self, request: Request, pk: str) -> Response:
        """How often the shop is cheapest, and by how much."""
        catch_up()
        return self.answer(analyses.ShopAnalysisSerializer, analyse_shop(self.get_object()))


class Categories(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    """The site's one tree of categories."""

    queryset = Category.objects.order_by("pk")
    serializer_class = catalogue.CategorySerializer
    filterset_fields = ["parent"]

    @extend_schema(responses=analyses.CategoryAnalysisSerializer)
    @action(detail=True)
    def analysis(self, request: Request, pk: str) -> Response:
        """The spread of prices, the best value, and which shop is cheapest how often."""
        catch_up()
        return self.answer(analyses.CategoryAnalysisSerializer, analyse_category(self.get_object()))
