from django.http import HttpResponseBase
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comparator.api.schema import parameters_of
from comparator.api.views.base import Resource
from comparator.reports.building import download, user_of
from comparator.reports.contents import ALL_KINDS, kinds_for
from comparator.reports.formats import FORMATS
from comparator.reports.models import Build
from comparator.reports.selection import Selection

_FILES = {
    (200, known.content_type.partition(";")[0]): (
        OpenApiTypes.OBJECT if name == "json" else OpenApiTypes.BINARY
    )
    for name, known in FORMATS.items()
}


class ReportKindSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()


class BuildSerializer(serializers.ModelSerializer):
    file = serializers.SerializerMethodField(help_text="Its address, once it is ready.")

    class Meta:
        model = Build
        fields = ["id", "name", "format", "rows_done", "rows_total", "error", "file"]

    def get_file(self, build: Build) -> str | None:
        path = reverse("reports:built_file", args=[build.pk])
        return self.context["request"].build_absolute_uri(path) if build.file_id else None


class Reports(Resource):
    filter_backends = ()
    pagination_class = None
    serializer_class = ReportKindSerializer

    def list(self, request: Request) -> Response:
        """The reports that you may see."""
        kinds = [{"name": name, **vars(kind)} for name, kind in kinds_for(user_of(request)).items()]
        return Response(ReportKindSerializer(kinds, many=True).data)

    @extend_schema(
        operation_id="reports_download",
        parameters=[
            OpenApiParameter("name", location="path", enum=[*ALL_KINDS]),
            OpenApiParameter("ending", location="path", enum=[*FORMATS]),
            *parameters_of(Selection),
        ],
        responses={**_FILES, 202: BuildSerializer},
    )
    def retrieve(self, request: Request, name: str, ending: str) -> HttpResponseBase:
        """The report. A large XLSX or PDF answers 202 with a build to ask after."""
        answer = download(request, name, ending)
        return self.answer(BuildSerializer, answer, 202) if isinstance(answer, Build) else answer


class Builds(mixins.RetrieveModelMixin, Resource):
    """A large report's progress."""

    queryset = Build.objects.all()
    serializer_class = BuildSerializer
    lookup_value_regex = "[0-9a-f-]{36}"
