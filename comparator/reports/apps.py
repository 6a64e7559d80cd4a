from django.apps import AppConfig


class ReportsConfig(AppConfig):
    name = "comparator.reports"

    def ready(self) -> None:
        from comparator.core.models import delete_blob_with
        from comparator.reports.models import Build

        delete_blob_with(Build, "file")
