from importlib import import_module

from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "comparator.catalogue"

    def ready(self) -> None:
        import_module("comparator.catalogue.receivers")
