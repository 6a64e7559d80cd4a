"""What the OpenAPI schema needs beyond the serializers."""

from typing import Any

from django import forms
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from comparator.analysis.search.filtering import Sort

# In the order of subclasses first.
_PARAMETER_TYPES = (
    (forms.DecimalField, OpenApiTypes.DECIMAL),
    (forms.FloatField, OpenApiTypes.FLOAT),
    (forms.IntegerField | forms.ModelChoiceField, OpenApiTypes.INT),
    (forms.BooleanField, OpenApiTypes.BOOL),
    (forms.DateField, OpenApiTypes.DATE),
    (forms.Field, OpenApiTypes.STR),
)


class ProblemSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()

    def get_fields(self) -> dict[str, serializers.Field]:
        by_path = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
        return {**super().get_fields(), "fields": by_path}


class ErrorSerializer(serializers.Serializer):
    error = ProblemSerializer()


class Schema(AutoSchema):
    """Any operation may answer in the error format."""

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            content = {"schema": self.resolve_serializer(ErrorSerializer(), "response").ref}
            operation["responses"]["4XX"] = {
                "description": "The request was refused.",
                "content": {"application/json": content},
            }
        return operation


def parameters_of(form: type[forms.Form]) -> list[OpenApiParameter]:
    """The API takes the same filters as the pages, through the same forms."""
    return [
        OpenApiParameter(
            name,
            next(api_type for kind, api_type in _PARAMETER_TYPES if isinstance(field, kind)),
            description=str(field.label),
            many=isinstance(field.widget, forms.MultipleHiddenInput),
            enum=Sort.values if name == "sort" else None,
        )
        for name, field in form.base_fields.items()
    ]
