"""Bringing the database up to date, safely when several processes start at once."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from comparator.core.locks import exclusive


def migrate() -> None:
    with exclusive("migrate"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
