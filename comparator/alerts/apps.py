from django.apps import AppConfig


class AlertsConfig(AppConfig):
    name = "comparator.alerts"
    verbose_name = "Accounts and alerts"
