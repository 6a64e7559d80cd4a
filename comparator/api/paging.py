from functools import reduce
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import remove_query_param, replace_query_param

MAX_OFFSET = 10_000
MOST_COUNTED = 10_000


class _Place(serializers.Serializer):
    page_size = serializers.IntegerField(default=50, min_value=1, max_value=200)
    after = serializers.IntegerField(default=0, min_value=0, max_value=2**63 - 1)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=MAX_OFFSET)
    page = serializers.IntegerField(default=1, min_value=1, max_value=MAX_OFFSET + 1)


class StablePaging(BasePagination):
    """A list in order of id goes on after the last id, so writes meanwhile shift nothing.

    A ranked list has no such place to go on from, and pages by offset.
    """

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        place = _Place(data=request.query_params)
        place.is_valid(raise_exception=True)
        size, after, offset = (place.validated_data[n] for n in ("page_size", "after", "offset"))
        offset += (place.validated_data["page"] - 1) * size
        if offset > MAX_OFFSET:
            raise serializers.ValidationError(f"Past row {MAX_OFFSET:,}, only `next` leads on.")
        is_by_id = _is_by_id(queryset)
        rest = queryset.filter(pk__gt=after) if is_by_id else queryset
        rows = list(rest[offset : offset + size + 1])
        is_whole = len(rows) <= size and not (after or offset)
        count = len(rows) if is_whole else queryset.order_by()[: MOST_COUNTED + 1].count()
        self._count, self._next = count if count <= MOST_COUNTED else None, None
        if len(rows) > size and (is_by_id or offset + size <= MAX_OFFSET):
            onward = ("after", rows[size - 1].pk) if is_by_id else ("offset", offset + size)
            start = reduce(remove_query_param, ("page", "offset"), request.build_absolute_uri())
            self._next = replace_query_param(start, *onward)
        return rows[:size]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"count": self._count, "next": self._next, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        properties = {
            "count": {
                "type": "integer",
                "nullable": True,
                "description": f"Null when there are more than {MOST_COUNTED:,}.",
            },
            "next": {"type": "string", "nullable": True, "description": "Follow it until null."},
            "results": schema,
        }
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "in": "query",
                "schema": {"type": "integer", "minimum": f.min_value, "maximum": f.max_value},
            }
            for name, f in _Place().fields.items()
            if isinstance(f, serializers.IntegerField)
        ]


def _is_by_id(queryset: QuerySet[Any]) -> bool:
    return tuple(queryset.query.order_by) == ("pk",)
