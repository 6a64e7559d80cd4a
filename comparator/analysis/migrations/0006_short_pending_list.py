"""With the default 4 MB of pending entries, PostgreSQL scans the table rather than the index."""

from django.db import migrations


def on_postgresql(statement):
    def run(apps, schema_editor):
        if schema_editor.connection.vendor == "postgresql":
            schema_editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("analysis", "0005_alphabetic_words")]

    operations = [
        migrations.RunPython(
            on_postgresql("ALTER INDEX analysis_fulltext SET (gin_pending_list_limit = 64)"),
            on_postgresql("ALTER INDEX analysis_fulltext RESET (gin_pending_list_limit)"),
        )
    ]
