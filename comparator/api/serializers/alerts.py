from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.authtoken.serializers import AuthTokenSerializer

from comparator.alerts.forms import stored_user_name
from comparator.alerts.models import Alert, Channel, Delivery, Watch
from comparator.alerts.watching import target_today, usable_channels, watch_product
from comparator.api.serializers.fields import Amount, Id
from comparator.catalogue.loading import colour_key
from comparator.catalogue.models import Product

WISHES = ("target_price", "drop_percent", "back_in_stock")


class ChannelSerializer(serializers.ModelSerializer):
    class Meta:
        model = Channel
        fields = ["id", "name"]


class WatchSerializer(serializers.ModelSerializer):
    product = Id(queryset=Product.objects.visible())
    target_price = Amount("currency", allow_null=True, required=False)
    channels = Id(queryset=Channel.objects.all(), many=True, required=False)

    class Meta:
        model = Watch
        fields = ["id", "product", *WISHES, "currency", "channels", "created_at", "colour"]
        read_only_fields = ["currency"]

    def validate_product(self, product: Product) -> Product:
        if self.instance and product.final != self.instance.product.final:
            raise serializers.ValidationError("Make a new watch for another product.")
        return product

    def validate_colour(self, colour: str) -> str:
        if self.instance and colour_key(colour) != self.instance.colour:
            raise serializers.ValidationError("Make a new watch for another colour.")
        return colour

    def validate_channels(self, channels: list[Channel]) -> list[Channel]:
        if not set(channels) <= set(usable_channels(self.context["request"].user)):
            raise serializers.ValidationError("You cannot use this channel.")
        return channels

    def create(self, validated_data: dict[str, Any]) -> Watch:
        return watch_product(self.context["request"].user, **validated_data)

    def update(self, watch: Watch, validated_data: dict[str, Any]) -> Watch:
        kept = {name: getattr(watch, name) for name in ("product", "colour", *WISHES)}
        kept |= {"target_price": target_today(watch), "channels": list(watch.channels.all())}
        return self.create(kept | validated_data)


class DeliverySerializer(serializers.ModelSerializer):
    class Meta:
        model = Delivery
        fields = ["channel", "state", "attempts", "error"]


class AlertSerializer(serializers.ModelSerializer):
    product = serializers.IntegerField(source="watch.product_id")
    price = Amount("currency")
    deliveries = DeliverySerializer(many=True)

    class Meta:
        model = Alert
        fields = "__all__"


@extend_schema_serializer(component_name="AuthToken")
class SignInSerializer(AuthTokenSerializer):
    def validate_username(self, typed: str) -> str:
        return stored_user_name(typed)


class TokenSerializer(serializers.Serializer):
    token = serializers.CharField(source="key")
