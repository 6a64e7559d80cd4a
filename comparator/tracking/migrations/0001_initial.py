import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalogue", "0001_initial"),
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Discovery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("summary", models.TextField(blank=True, verbose_name="result")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="asked"),
                ),
                (
                    "claimed_until",
                    models.DateTimeField(
                        blank=True, db_index=True, default=django.utils.timezone.now, null=True
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "url",
                    models.CharField(
                        help_text="A page that links to shops. Nothing is registered until you say so.",
                        max_length=2000,
                        verbose_name="directory page",
                    ),
                ),
                (
                    "max_pages",
                    models.PositiveSmallIntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="page limit",
                    ),
                ),
                (
                    "delay",
                    models.FloatField(
                        default=1.0,
                        help_text="Seconds between requests to one site.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(60),
                        ],
                    ),
                ),
                (
                    "allow_private",
                    models.BooleanField(
                        default=False,
                        help_text="For a directory, and shops on the same host, on your own network.",
                        verbose_name="allow a private address",
                    ),
                ),
            ],
            options={
                "verbose_name": "shop discovery",
                "verbose_name_plural": "shop discoveries",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                ("title", models.CharField(blank=True, max_length=200)),
                ("evidence", models.CharField(max_length=200, verbose_name="why")),
                (
                    "discovery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="tracking.discovery",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ShopSearch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("searching", "Searching"),
                            ("found", "Found"),
                            ("not_found", "Not found"),
                            ("no_form", "No search form"),
                            ("forbidden", "Forbidden by robots.txt"),
                            ("failed", "Failed"),
                        ],
                        default="searching",
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "searched_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="searched"
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="next search"
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="searches",
                        to="catalogue.product",
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="searches",
                        to="shops.shop",
                    ),
                ),
            ],
            options={
                "verbose_name": "product search",
                "verbose_name_plural": "product searches",
                "ordering": ["-searched_at"],
                "constraints": [
                    models.UniqueConstraint(fields=("product", "shop"), name="one_search")
                ],
            },
        ),
    ]
