"""What staff send and see."""

from typing import Any

from rest_framework import serializers

from comparator.api.serializers.catalogue import ShopSerializer
from comparator.api.serializers.fields import Id
from comparator.catalogue.curating import define_product
from comparator.catalogue.models import Edit, Offer, Product
from comparator.imports.models import FileImport
from comparator.shops.models import MAX_URL_LENGTH, Shop
from comparator.shops.registering import (
    feed_address,
    register_shop,
    shop_address,
    unregistered_address,
)
from comparator.visits.models import Visit
from crawling.passwords import hide_passwords

MAX_MOVED = 100


class ShopSettingsSerializer(ShopSerializer):
    url = serializers.CharField(max_length=MAX_URL_LENGTH)

    class Meta:
        model = Shop
        fields = "__all__"
        extra_kwargs = {"name": {"required": False}}

    def validate_url(self, pasted: str) -> str:
        if not (self.instance and self.instance.url):
            return unregistered_address(pasted)
        if shop_address(pasted) != self.instance.url:
            raise serializers.ValidationError("Another address is another shop. Register it.")
        return self.instance.url

    def validate_feed_url(self, pasted: str) -> str:
        return pasted and feed_address(pasted, self.instance.feed_url if self.instance else "")

    def to_representation(self, instance: Shop) -> dict[str, Any]:
        return super().to_representation(instance) | {"feed_url": hide_passwords(instance.feed_url)}

    def create(self, validated_data: dict[str, Any]) -> Shop:
        return register_shop(validated_data.pop("url"), **validated_data)[0]


class VisitOrderSerializer(serializers.Serializer):
    shop = Id(queryset=Shop.objects.exclude(url="", feed_url=""))
    kind = serializers.ChoiceField(["crawl", "refresh"], default="crawl")


class VisitSerializer(serializers.ModelSerializer):
    percent_done = serializers.IntegerField()

    class Meta:
        model = Visit
        exclude = ["failures_in_a_row", "blocks_in_a_row", "pauses"]


class TrackedProductSerializer(serializers.ModelSerializer):
    class Meta:
        model = Product
        fields = ["id", "name", "gtin", "model_code"]
        extra_kwargs = {"name": {"required": False}}

    def create(self, validated_data: dict[str, Any]) -> Product:
        return define_product(**validated_data)


class ImportOrderSerializer(serializers.Serializer):
    """Either a file or a feed's address."""

    kind = serializers.ChoiceField(FileImport.Kind.values, default="offers")
    file = serializers.FileField(required=False)
    url = serializers.CharField(required=False)
    repeat = serializers.BooleanField(default=False)
    shop = Id(queryset=Shop.objects.all(), required=False)
    is_complete = serializers.BooleanField(default=False)
    currency = serializers.CharField(required=False)
    allow_private = serializers.BooleanField(default=False)


class ImportSerializer(serializers.ModelSerializer):
    problems = serializers.ListField(child=serializers.CharField())
    warnings = serializers.ListField(child=serializers.CharField())
    url = serializers.CharField(source="shown_url", allow_blank=True)

    class Meta:
        model = FileImport
        fields = [
            "id",
            "kind",
            "file_name",
            "url",
            "shop",
            "status",
            "summary",
            "problems",
            "warnings",
        ]


class MergeSerializer(serializers.Serializer):
    products = serializers.ListField(child=Id(queryset=Product.objects.all()), max_length=MAX_MOVED)


class SplitSerializer(serializers.Serializer):
    offers = serializers.ListField(child=Id(queryset=Offer.objects.all()), max_length=MAX_MOVED)


class EditSerializer(serializers.ModelSerializer):
    class Meta:
        model = Edit
        fields = ["id", "kind", "product", "description", "created_at", "undone_at"]
