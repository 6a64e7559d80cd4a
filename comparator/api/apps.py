from importlib import import_module

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "comparator.api"

    def ready(self) -> None:
        import_module("comparator.api.receivers")
