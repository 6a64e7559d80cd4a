from django.apps import AppConfig


class AlertsConfig(AppConfig):
    name = "comparator.alerts"
    verbose_name = "Accounts and alerts"

    def ready(self) -> None:
        from comparator.alerts.models import Watch
        from comparator.visits.due import watched_products

        watched_products.append(lambda: Watch.objects.values("product_id"))
