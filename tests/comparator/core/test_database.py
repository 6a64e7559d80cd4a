"""A new database is made from today's models, and must equal one that ran every migration."""

import json
import os

from tests.support.installation import new_database

DESCRIBE = """
import json
from django.contrib.auth.models import Permission
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

found, look = {}, connection.introspection
with connection.cursor() as cursor:
    for table in look.table_names(cursor):
        columns = look.get_table_description(cursor, table)
        rules = look.get_constraints(cursor, table).values()
        parts = ("columns", "primary_key", "unique", "foreign_key", "check", "index")
        found[table] = {
            "columns": sorted(
                [c.name, str(c.type_code), c.display_size, c.null_ok] for c in columns
            ),
            "rules": sorted(str([rule[part] for part in parts]) for rule in rules),
        }
    if connection.vendor == "sqlite":
        cursor.execute("SELECT sql FROM sqlite_master WHERE type = 'trigger' ORDER BY name")
        found["triggers"] = cursor.fetchall()
found["migrations"] = sorted(MigrationRecorder(connection).applied_migrations())
found["permissions"] = sorted(Permission.objects.values_list("codename", flat=True))
print(json.dumps(found))
"""


def describe(site):
    return json.loads(site.run("shell", "--no-imports", "--command", DESCRIBE).stdout)


def compare(new, migrated):
    new.run("export", "offers")
    migrated.run("migrate")
    made = describe(new)
    assert "catalogue_offer" in made
    assert made == describe(migrated)


def test_a_new_database_equals_a_migrated_one(install):
    compare(install(), install())


def test_a_new_postgresql_database_equals_a_migrated_one(install, postgres_url):
    with new_database(os.environ["DATABASE_URL"]) as other_url:
        compare(install(DATABASE_URL=postgres_url), install(DATABASE_URL=other_url))
