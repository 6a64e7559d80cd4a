import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import comparator.core.money


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FileImport",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("offers", "Offers: a merchant feed, a shop's export or a price list"),
                            ("shops", "Shops to register"),
                            ("products", "Products to track"),
                        ],
                        default="offers",
                        max_length=8,
                        verbose_name="the file holds",
                    ),
                ),
                ("file_name", models.CharField(blank=True, max_length=255)),
                (
                    "url",
                    models.CharField(blank=True, max_length=2000, verbose_name="or feed address"),
                ),
                (
                    "repeat",
                    models.BooleanField(
                        default=False,
                        help_text="It becomes the shop's feed address, read at the shop's visit interval.",
                        verbose_name="read this address regularly",
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        blank=True,
                        help_text="For prices that name none, such as EUR.",
                        max_length=3,
                        validators=[comparator.core.money.validate_currency],
                    ),
                ),
                (
                    "allow_private",
                    models.BooleanField(
                        default=False,
                        help_text="For a feed or shops on this machine or your own network.",
                        verbose_name="allow private addresses",
                    ),
                ),
                ("problems", models.JSONField(blank=True, default=list)),
                (
                    "shop",
                    models.ForeignKey(
                        blank=True,
                        help_text="For offers. Leave empty to go by the file's shop column or its links.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="shops.shop",
                    ),
                ),
                (
                    "upload",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="core.blob",
                    ),
                ),
            ],
            options={
                "verbose_name": "import",
                "ordering": ["-pk"],
            },
        ),
    ]
