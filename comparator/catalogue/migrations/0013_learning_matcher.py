import django.db.models.deletion
from django.db import migrations, models


def await_rematch(apps, schema_editor):
    """Existing products stay as they are until their admin has seen a preview."""
    if apps.get_model("catalogue", "Product").objects.exists():
        states = apps.get_model("catalogue", "MatchingState").objects
        states.update_or_create(pk=1, defaults={"awaits_rematch": True})


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0012_own_site"),
    ]

    operations = [
        migrations.CreateModel(
            name="KnownBrand",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name="KnownWord",
            fields=[
                ("word", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("dropped", models.FloatField()),
                ("seen", models.FloatField()),
                ("separating", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Rematch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_preview", models.BooleanField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("changes", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "verbose_name_plural": "rematch",
            },
        ),
        migrations.AddField(
            model_name="matchingstate",
            name="awaits_rematch",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="matchingstate",
            name="matched_together",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="offer",
            name="match_confidence",
            field=models.FloatField(default=1),
        ),
        migrations.AddField(
            model_name="productsummary",
            name="is_sure",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="unsurepair",
            name="harm",
            field=models.FloatField(db_index=True, default=0),
        ),
        migrations.AddField(
            model_name="unsurepair",
            name="words",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="MatchAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("words", models.JSONField()),
                ("is_same", models.BooleanField()),
                (
                    "edit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.edit",
                    ),
                ),
            ],
        ),
        migrations.RunPython(await_rematch, migrations.RunPython.noop),
    ]
