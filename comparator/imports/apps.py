from importlib import import_module

from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "comparator.imports"

    def ready(self) -> None:
        import_module("comparator.imports.rekeying")
