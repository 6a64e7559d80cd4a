"""A user's own token, watch list and alerts."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.authentication import BaseAuthentication
from rest_framework.authtoken.models import Token
from rest_framework.permissions import AllowAny, BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from comparator.alerts.models import Alert, Channel, Watch
from comparator.alerts.watching import usable_channels
from comparator.api.access import caller
from comparator.api.serializers import alerts
from comparator.api.views.base import Resource


class Tokens(Resource):
    serializer_class = alerts.SignInSerializer

    def get_authenticators(self) -> list[BaseAuthentication]:
        # A client that still sends its revoked token must be able to get a new one.
        is_asking = self.request and self.request.method == "POST"
        return [] if is_asking else super().get_authenticators()

    def get_permissions(self) -> list[BasePermission]:
        return [AllowAny() if self.action == "create" else IsAuthenticated()]

    @extend_schema(request=alerts.SignInSerializer, responses={200: alerts.TokenSerializer})
    def create(self, request: Request) -> Response:
        """Your token, for your user name and password."""
        token, _ = Token.objects.get_or_create(user=self.given(alerts.SignInSerializer)["user"])
        return self.answer(alerts.TokenSerializer, token)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request) -> Response:
        """Revoke your token."""
        Token.objects.filter(user=caller(request)).delete()
        return Response(status=204)


class OwnResource(mixins.ListModelMixin, Resource):
    permission_classes = [IsAuthenticated]


class Watches(
    mixins.RetrieveModelMixin,
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    OwnResource,
):
    """Your watch list. Watching a product again replaces what you asked of it."""

    queryset = Watch.objects.prefetch_related("channels").order_by("pk")
    serializer_class = alerts.WatchSerializer

    def get_queryset(self) -> QuerySet[Watch]:
        return super().get_queryset().filter(user=self.request.user.pk)


class Alerts(OwnResource):
    """The alerts that your watches raised, and whether they arrived."""

    queryset = Alert.objects.select_related("watch").prefetch_related("deliveries").order_by("pk")
    serializer_class = alerts.AlertSerializer

    def get_queryset(self) -> QuerySet[Alert]:
        return super().get_queryset().filter(watch__user=self.request.user.pk)


class Channels(OwnResource):
    """The channels that your watches may use."""

    queryset = Channel.objects.none()
    serializer_class = alerts.ChannelSerializer

    def list(self, request: Request) -> Response:
        return self.paged(usable_channels(caller(request)).order_by("pk"))
