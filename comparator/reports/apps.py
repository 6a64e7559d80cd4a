from django.apps import AppConfig
from django.db.models.signals import post_delete


class ReportsConfig(AppConfig):
    name = "comparator.reports"

    def ready(self) -> None:
        from comparator.core.models import Blob
        from comparator.reports.models import Build

        def delete_file(instance: Build, **signal: object) -> None:
            Blob.objects.filter(pk=instance.file_id or 0).delete()

        post_delete.connect(delete_file, Build, weak=False)
