"""Visits, tracked products, imports and edits. Staff only."""

from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from comparator.api.errors import require_valid
from comparator.api.formats import BoundedJSONParser
from comparator.api.serializers import managing
from comparator.api.views.base import Resource
from comparator.catalogue.curating import forget_definition, undo
from comparator.catalogue.models import Edit, Product
from comparator.imports.forms import FileImportForm
from comparator.imports.models import FileImport
from comparator.visits.models import Visit
from comparator.visits.scheduling import request_visit, stop_visit


class StaffResource(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    permission_classes = [IsAdminUser]


class Visits(StaffResource):
    """Staff: crawls and refreshes, with their progress."""

    queryset = Visit.objects.order_by("pk")
    serializer_class = managing.VisitSerializer
    filterset_fields = ["shop", "status"]

    @extend_schema(request=managing.VisitOrderSerializer, responses={202: managing.VisitSerializer})
    def create(self, request: Request) -> Response:
        """Staff: start a visit. If the shop has one under way, that is the answer."""
        visit = request_visit(**self.given(managing.VisitOrderSerializer))
        return self.answer(managing.VisitSerializer, visit, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: str) -> Response:
        """Staff: stop the visit after its current page."""
        stop_visit(self.get_object())
        return self.retrieve(request)


class TrackedProducts(mixins.CreateModelMixin, mixins.DestroyModelMixin, StaffResource):
    """Staff: products defined by name, GTIN or model code, and looked for in every shop."""

    queryset = Product.objects.filter(is_tracked=True, merged_into=None).order_by("pk")
    serializer_class = managing.TrackedProductSerializer

    def perform_destroy(self, instance: Product) -> None:
        forget_definition(instance)


class Imports(StaffResource):
    """Staff: feeds and files, and what came of them."""

    queryset = FileImport.objects.order_by("pk")
    serializer_class = managing.ImportSerializer
    parser_classes = [MultiPartParser, BoundedJSONParser]

    @extend_schema(
        request=managing.ImportOrderSerializer, responses={202: managing.ImportSerializer}
    )
    def create(self, request: Request) -> Response:
        """Staff: import an uploaded file, or a feed by its address."""
        given = self.given(managing.ImportOrderSerializer)
        form = FileImportForm(given, request.FILES)
        require_valid(form)
        return self.answer(managing.ImportSerializer, form.save(), 202)


class Edits(StaffResource):
    """Staff: merges, splits and renamings."""

    queryset = Edit.objects.order_by("pk")
    serializer_class = managing.EditSerializer

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        undo(self.get_object())
        return self.retrieve(request)
