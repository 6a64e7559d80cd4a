from dataclasses import replace
from typing import Any

from django.db.models import Min
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparator.analysis.current import catch_up
from comparator.analysis.prices import analyse_prices
from comparator.analysis.products import analyse_product
from comparator.analysis.reviews import analyse_reviews
from comparator.analysis.search.filtering import Sort, find_products
from comparator.analysis.search.forms import SearchForm
from comparator.api.access import caller
from comparator.api.errors import require_valid
from comparator.api.schema import parameters_of
from comparator.api.serializers import analyses, catalogue, managing
from comparator.api.views.base import Resource
from comparator.catalogue.curating import merge_products, split_product
from comparator.catalogue.models import Offer, PriceObservation, Product, Review
from comparator.catalogue.ranking import price_offer
from comparator.catalogue.rates import current_rates


class Products(Resource):
    queryset = Product.objects.visible()
    serializer_class = catalogue.ProductSerializer

    def get_object(self) -> Product:
        """A merged product's id gives the product that it became."""
        return super().get_object().final

    @extend_schema(parameters=parameters_of(SearchForm))
    def list(self, request: Request) -> Response:
        """Products that some shop lists: in order of id, unless searched or sorted."""
        form = SearchForm(request.query_params)
        require_valid(form)
        catch_up()
        if form.cleaned_data["q"] or form.cleaned_data["sort"]:
            return self.paged(find_products(form.product_filter()).summaries)
        # This sort ties the query to no filter's index, so the database can walk the ids.
        everything = replace(form.product_filter(), sort=Sort.NAME)
        return self.paged(find_products(everything).summaries.order_by("pk"))

    @extend_schema(
        parameters=[OpenApiParameter("colour")], responses=analyses.ProductAnalysisSerializer
    )
    def retrieve(self, request: Request, pk: str) -> Response:
        """The product analysis: every offer, the recommended one, and alternatives."""
        catch_up()
        analysis = analyse_product(self.get_object(), request.query_params.get("colour", ""))
        return self.answer(analyses.ProductAnalysisSerializer, analysis)

    @extend_schema(responses=catalogue.ObservationSerializer(many=True))
    @action(detail=True, serializer_class=catalogue.ObservationSerializer)
    def history(self, request: Request, pk: str) -> Response:
        """Each change of price or stock, as the shop showed it."""
        seen = PriceObservation.objects.counted().filter(offer__product=self.get_object())
        return self.paged(seen.select_related("offer").order_by("pk"))

    @extend_schema(responses=catalogue.ReviewSerializer(many=True))
    @action(detail=True, serializer_class=catalogue.ReviewSerializer)
    def reviews(self, request: Request, pk: str) -> Response:
        """All shops' reviews, each text once."""
        stored = Review.objects.filter(offer__product=self.get_object())
        firsts = stored.values("fingerprint").annotate(first=Min("pk")).values("first")
        return self.paged(stored.filter(pk__in=firsts).select_related("offer").order_by("pk"))

    @extend_schema(responses=analyses.PriceAnalysisSerializer)
    @action(detail=True, url_path="price-analysis")
    def price_analysis(self, request: Request, pk: str) -> Response:
        """Lows, means and highs before shipping, and whether today's price is good."""
        return self.answer(analyses.PriceAnalysisSerializer, analyse_prices(self.get_object()))

    @extend_schema(responses=analyses.ReviewAnalysisSerializer)
    @action(detail=True, url_path="review-analysis")
    def review_analysis(self, request: Request, pk: str) -> Response:
        """Ratings, sentiment, and what people praise and criticise."""
        return self.answer(analyses.ReviewAnalysisSerializer, analyse_reviews(self.get_object()))

    @extend_schema(request=managing.MergeSerializer, responses=managing.EditSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: str) -> Response:
        """Staff: merge other products into this one."""
        others = self.given(managing.MergeSerializer)["products"]
        edit = merge_products(self.get_object(), others, caller(request))
        return self.answer(managing.EditSerializer, edit)

    @extend_schema(request=managing.SplitSerializer, responses=managing.EditSerializer)
    @action(detail=True, methods=["post"])
    def split(self, request: Request, pk: str) -> Response:
        """Staff: move some offers to a new product, which the answer names."""
        offers = self.given(managing.SplitSerializer)["offers"]
        edit = split_product(self.get_object(), offers, caller(request))
        return self.answer(managing.EditSerializer, edit)


class Offers(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    """Offers that their shops still list."""

    queryset = Offer.objects.shown().select_related("shop").order_by("pk")
    serializer_class = catalogue.OfferSerializer
    filterset_fields = ["shop", "product", "gtin", "availability", "condition"]

    def get_object(self) -> Any:
        return price_offer(super().get_object(), current_rates(), timezone.now())

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        rates, now = current_rates(), timezone.now()
        return [price_offer(o, rates, now) for o in super().paginate_queryset(queryset) or []]
