"""Bringing the database up to date, and saying what is wrong with it."""

from django.apps import apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import OperationalError, connection
from django.db.migrations import Migration, RunPython, RunSQL
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState

from comparator.core.locks import exclusive

DISK_FULL_SIGNS = ("disk is full", "disk I/O error", "No space left")


def migrate() -> None:
    """Safe when several processes start at once."""
    with exclusive("migrate"):
        executor = MigrationExecutor(connection)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if plan and not connection.introspection.table_names():
            _create_tables(executor, [migration for migration, _ in plan])
        elif plan:
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _create_tables(executor: MigrationExecutor, migrations: list[Migration]) -> None:
    """An empty database gets today's tables at once, which is many times faster than their history.

    Our migrations' own SQL and Python still run, unless they are marked `elidable`.
    """
    today = ProjectState()
    today.apps = apps  # type: ignore[assignment]
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        if connection.vendor == "postgresql":
            # Migrations give link tables our default id, whatever their own app's default is.
            for link in apps.get_models(include_auto_created=True):
                if link._meta.auto_created:
                    editor.execute(f"ALTER TABLE {link._meta.db_table} ALTER id TYPE bigint")
        for migration in migrations:
            is_ours = migration.__module__.startswith("comparator.")
            for step in migration.operations if is_ours else ():
                if isinstance(step, RunPython | RunSQL) and not step.elidable:
                    step.database_forwards(migration.app_label, editor, today, today)
        record = executor.recorder.Migration
        editor.create_model(record)
        record.objects.bulk_create(record(app=one.app_label, name=one.name) for one in migrations)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def explain_failure(error: OperationalError) -> str:
    said = " ".join(str(error).split())
    if any(sign in said for sign in DISK_FULL_SIGNS):
        return f"The database cannot write ({said}). Is its disk full? What it had stored is whole."
    return f"The database is not available: {said}"
