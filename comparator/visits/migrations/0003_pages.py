import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import comparator.core.money


class Migration(migrations.Migration):
    dependencies = [
        ("shops", "0002_pages"),
        ("visits", "0002_watched_products"),
    ]

    operations = [
        migrations.AddField(
            model_name="shopstate",
            name="currency",
            field=models.CharField(blank=True, max_length=3),
        ),
        migrations.AddField(
            model_name="template",
            name="key",
            field=models.CharField(default="", max_length=40),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="template",
            name="revision",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="template",
            name="trust",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AlterField(
            model_name="template",
            name="kind",
            field=models.CharField(
                choices=[
                    ("product", "Product"),
                    ("listing", "Listing"),
                    ("reviews", "Reviews"),
                    ("other", "Unrecognised"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="alias",
                        serialize=False,
                        to="shops.shoppage",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="shops.shoppage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListedProduct",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="listed",
                        serialize=False,
                        to="shops.shoppage",
                    ),
                ),
                ("category", models.JSONField(default=list)),
                ("name", models.CharField(blank=True, max_length=500)),
                ("price", comparator.core.money.AmountField(null=True)),
                ("currency", models.CharField(blank=True, max_length=3)),
                (
                    "listing",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="shown",
                        to="shops.shoppage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PageRequest",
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
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                ("allow_private", models.BooleanField(default=False)),
                ("follow", models.BooleanField(default=False)),
                (
                    "reading",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder, null=True
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="shops.shop",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="QueueEntry",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="entry",
                        serialize=False,
                        to="shops.shoppage",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("done", "Done"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                            ("set aside", "Set Aside"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("role", models.PositiveSmallIntegerField(default=0)),
                ("depth", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("pattern", models.CharField(blank=True, max_length=200)),
                ("source_pattern", models.CharField(blank=True, max_length=200)),
                (
                    "reviews_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="shops.shoppage",
                    ),
                ),
                (
                    "visit",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="queue",
                        to="visits.visit",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="queueentry",
            index=models.Index(
                fields=["visit", "state", "attempts", "role", "depth", "page"],
                name="visits_queu_visit_i_e5e677_idx",
            ),
        ),
    ]
