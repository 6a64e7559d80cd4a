import io

import pytest
from django.core.management import call_command

from comparator.catalogue.models import Category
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


@pytest.mark.django_db(transaction=True)
def test_a_deleted_rows_id_is_not_given_out_again_after_a_restore():
    Category.objects.create(name="Garden")
    deleted_id = Category.objects.create(name="Toys").pk
    Category.objects.filter(pk=deleted_id).delete()
    backup = io.BytesIO()
    write_backup(backup)
    call_command("flush", interactive=False)  # which resets the counters, as in a new database

    restore_backup(io.BytesIO(backup.getvalue()), replace=True)

    assert Category.objects.create(name="Wine").pk == deleted_id + 1
