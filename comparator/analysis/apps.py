from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "comparator.analysis"

    def ready(self) -> None:
        from comparator.analysis import changes  # noqa: F401 - connects its receivers
