from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "comparator.core"
    verbose_name = "Your site"
