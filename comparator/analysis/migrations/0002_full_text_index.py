"""The full-text index over search entries, which each database spells in its own way."""

from django.db import migrations

# SQLite drops these triggers whenever a migration rebuilds analysis_searchentry.
CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE analysis_fulltext USING fts5(
            terms, content='analysis_searchentry', content_rowid='product_id',
            tokenize="ascii tokenchars '_'", detail=none, columnsize=0)""",
        """CREATE TRIGGER analysis_fulltext_insert AFTER INSERT ON analysis_searchentry BEGIN
            INSERT INTO analysis_fulltext (rowid, terms) VALUES (new.product_id, new.terms);
        END""",
        """CREATE TRIGGER analysis_fulltext_delete AFTER DELETE ON analysis_searchentry BEGIN
            INSERT INTO analysis_fulltext (analysis_fulltext, rowid, terms)
            VALUES ('delete', old.product_id, old.terms);
        END""",
        """CREATE TRIGGER analysis_fulltext_update AFTER UPDATE ON analysis_searchentry BEGIN
            INSERT INTO analysis_fulltext (analysis_fulltext, rowid, terms)
            VALUES ('delete', old.product_id, old.terms);
            INSERT INTO analysis_fulltext (rowid, terms) VALUES (new.product_id, new.terms);
        END""",
    ],
    "postgresql": [
        """ALTER TABLE analysis_searchentry ADD COLUMN vector tsvector
            GENERATED ALWAYS AS (array_to_tsvector(string_to_array(trim(terms), ' '))) STORED""",
        "CREATE INDEX analysis_fulltext ON analysis_searchentry USING gin (vector)",
    ],
}
DROP = {
    "sqlite": [
        "DROP TRIGGER analysis_fulltext_insert",
        "DROP TRIGGER analysis_fulltext_delete",
        "DROP TRIGGER analysis_fulltext_update",
        "DROP TABLE analysis_fulltext",
    ],
    "postgresql": ["ALTER TABLE analysis_searchentry DROP COLUMN vector"],
}


def running(statements):
    def run(apps, schema_editor):
        for statement in statements[schema_editor.connection.vendor]:
            schema_editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]
    operations = [migrations.RunPython(running(CREATE), running(DROP))]
