import io

import pytest

from comparator.core.models import Blob
from comparator.operations.backups import restore_backup, write_backup
from comparator.reports.models import Build


@pytest.mark.django_db(transaction=True)
def test_a_report_built_in_the_background_survives_a_backup():
    file = Blob.store(b"%PDF")
    build = Build.objects.create(name="cheapest", format="pdf", rows_total=1, file=file)
    backup = io.BytesIO()
    write_backup(backup)
    build.delete()

    restore_backup(io.BytesIO(backup.getvalue()), replace=True)

    assert Build.objects.get().file.read() == b"%PDF"
