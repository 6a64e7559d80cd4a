"""Bringing the database up to date, and saying what is wrong with it."""

from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from comparator.core.locks import exclusive

DISK_FULL_SIGNS = ("disk is full", "disk I/O error", "No space left")


def migrate() -> None:
    """Safe when several processes start at once."""
    with exclusive("migrate"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def explain_failure(error: OperationalError) -> str:
    said = " ".join(str(error).split())
    if any(sign in said for sign in DISK_FULL_SIGNS):
        return f"The database cannot write ({said}). Is its disk full? What it had stored is whole."
    return f"The database is not available: {said}"
