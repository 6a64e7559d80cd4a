from typing import Any

from django.db.models import QuerySet
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import GenericViewSet

from comparator.catalogue.rates import current_rates


class Resource(GenericViewSet):
    lookup_value_regex = "[0-9]{1,18}"

    def get_serializer_context(self) -> dict[str, Any]:
        # The schema is written without touching the database.
        rates = None if getattr(self, "swagger_fake_view", False) else current_rates()
        return {**super().get_serializer_context(), "rates": rates}

    def given(self, serializer: type[BaseSerializer]) -> dict[str, Any]:
        """The request's body, checked."""
        received = serializer(data=self.request.data, context={"request": self.request._request})
        received.is_valid(raise_exception=True)
        return received.validated_data

    def answer(
        self, serializer: type[BaseSerializer], value: object, status: int = 200
    ) -> Response:
        return Response(serializer(value, context=self.get_serializer_context()).data, status)

    def paged(self, rows: QuerySet[Any]) -> Response:
        page = self.get_serializer(self.paginate_queryset(rows), many=True)
        return self.get_paginated_response(page.data)
