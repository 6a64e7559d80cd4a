from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone

from comparator.alerts.delivering import Undelivered, notify
from comparator.alerts.models import Channel, Delivery, SignUpPolicy
from comparator.core.models import SiteSettings


@admin.register(SignUpPolicy)
class SignUpPolicyAdmin(admin.ModelAdmin):
    list_display = ["__str__", "is_open"]
    list_display_links = None
    list_editable = ["is_open"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[SignUpPolicy]:
        SignUpPolicy.objects.get_or_create(pk=1)
        return super().get_queryset(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Channel)
class ChannelAdmin(admin.ModelAdmin):
    list_display = ["name", "is_shared"]
    actions = ["send_test"]

    @admin.action(description="Send a test message", permissions=["change"])
    def send_test(self, request: HttpRequest, channels: QuerySet[Channel]) -> None:
        for channel in channels:
            try:
                notify(channel, SiteSettings.load().shown_name, "Alerts can reach this channel.")
            except Undelivered as error:
                messages.error(request, str(error))
            else:
                messages.success(request, f"{channel.name} accepted the message.")


@admin.register(Delivery)
class DeliveryAdmin(admin.ModelAdmin):
    list_display = ["__str__", "state", "attempts", "due_at", "error"]
    list_display_links = None
    list_filter = ["state"]
    list_select_related = ["alert__watch__product", "channel"]
    readonly_fields = ["alert", "channel", "state", "attempts", "due_at", "error"]
    actions = ["try_again"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.action(description="Try again now", permissions=["change"])
    def try_again(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        unsent = deliveries.exclude(state=Delivery.State.SENT)
        count = unsent.update(state=Delivery.State.WAITING, due_at=timezone.now())
        messages.success(request, f"{count} alert{pluralize(count)} will be tried again.")
