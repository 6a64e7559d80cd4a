import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import comparator.core.money


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalogue", "0001_initial"),
        ("core", "0001_initial"),
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ShopState",
            fields=[
                (
                    "shop",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="state",
                        serialize=False,
                        to="shops.shop",
                    ),
                ),
                ("lease_holder", models.CharField(blank=True, max_length=32)),
                ("lease_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_request_at", models.FloatField(default=0)),
                ("backoff", models.FloatField(default=0)),
                (
                    "next_visit_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "next_check_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("moved_to", models.CharField(blank=True, max_length=2000)),
                ("robots_origin", models.CharField(blank=True, max_length=2000)),
                ("robots_text", models.TextField(blank=True)),
                ("robots_read_at", models.DateTimeField(blank=True, null=True)),
                ("aliases", models.JSONField(blank=True, default=dict)),
                ("patterns", models.JSONField(blank=True, default=dict)),
                ("needs_javascript", models.BooleanField(default=False)),
                ("home_link_count", models.PositiveIntegerField(blank=True, null=True)),
                ("home_meta_tags", models.JSONField(blank=True, default=dict)),
                ("home_keywords", models.JSONField(blank=True, default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visits",
                        to="shops.shop",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("crawl", "Crawl"),
                            ("refresh", "Refresh"),
                            ("check", "Check of due offers"),
                        ],
                        default="crawl",
                        max_length=8,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                            ("blocked", "Blocked"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("cause", models.TextField(blank=True)),
                ("stop_requested", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("resume_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("requests", models.PositiveIntegerField(default=0)),
                ("pages_read", models.PositiveIntegerField(default=0)),
                ("pages_queued", models.PositiveIntegerField(default=0)),
                ("offers_found", models.PositiveIntegerField(default=0)),
                ("pages_by_kind", models.JSONField(blank=True, default=dict)),
                ("skipped", models.JSONField(blank=True, default=dict)),
                ("failures_in_a_row", models.PositiveIntegerField(default=0)),
                ("blocks_in_a_row", models.PositiveIntegerField(default=0)),
                ("pauses", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["-pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("finished_at", None)),
                        fields=("shop",),
                        name="one_unfinished_visit",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Template",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="templates",
                        to="shops.shop",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("product", "Product"),
                            ("listing", "Listing"),
                            ("reviews", "Reviews"),
                        ],
                        max_length=10,
                    ),
                ),
                ("fingerprint", models.JSONField()),
                ("pages", models.PositiveIntegerField(default=0)),
                ("learner", models.CharField(blank=True, max_length=20)),
                ("wrapper", models.JSONField(blank=True, null=True)),
                ("expression", models.TextField(blank=True, verbose_name="schema or expression")),
                ("agreement", models.FloatField(blank=True, null=True)),
                ("scores", models.JSONField(blank=True, default=dict)),
                ("sample_values", models.JSONField(blank=True, default=list)),
                ("learned_at", models.DateTimeField(blank=True, null=True)),
                ("last_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["kind", "-last_seen_at"],
            },
        ),
        migrations.CreateModel(
            name="Address",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="addresses",
                        to="shops.shop",
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                (
                    "is_followed",
                    models.BooleanField(default=False, verbose_name="added by an admin"),
                ),
                (
                    "visit",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="addresses",
                        to="visits.visit",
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
                        default="done",
                        max_length=10,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("role", models.PositiveSmallIntegerField(default=0)),
                ("depth", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("pattern", models.CharField(blank=True, max_length=200)),
                ("source_pattern", models.CharField(blank=True, max_length=200)),
                ("kind", models.CharField(blank=True, max_length=10)),
                ("read_at", models.DateTimeField(null=True)),
                ("etag", models.CharField(blank=True, max_length=200)),
                ("last_modified", models.CharField(blank=True, max_length=200)),
                ("content_key", models.CharField(blank=True, max_length=32)),
                ("slug_key", models.CharField(blank=True, max_length=32)),
                (
                    "alias_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="aliases",
                        to="visits.address",
                    ),
                ),
                (
                    "offer",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="page",
                        to="catalogue.offer",
                    ),
                ),
                ("misses", models.PositiveSmallIntegerField(default=0)),
                (
                    "reviews_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.offer",
                    ),
                ),
                (
                    "listed_on",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="listed",
                        to="visits.address",
                    ),
                ),
                ("listed_category", models.JSONField(default=list)),
                ("listed_name", models.CharField(blank=True, max_length=500)),
                ("listed_price", comparator.core.money.AmountField(null=True)),
            ],
            options={
                "verbose_name_plural": "addresses",
                "indexes": [
                    models.Index(
                        fields=["visit", "state", "attempts", "role", "depth", "id"],
                        name="visits_addr_visit_i_8c6130_idx",
                    ),
                    models.Index(
                        fields=["shop", "content_key"], name="visits_addr_shop_id_794d62_idx"
                    ),
                    models.Index(
                        fields=["shop", "slug_key"], name="visits_addr_shop_id_9fd130_idx"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("shop", "key"), name="one_row_per_address")
                ],
            },
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lessons",
                        to="visits.template",
                    ),
                ),
                ("field", models.CharField(max_length=20)),
                ("text", models.CharField(max_length=200)),
                ("data", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("template", "field"), name="one_lesson")
                ],
            },
        ),
        migrations.CreateModel(
            name="SamplePage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="visits.template",
                    ),
                ),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                (
                    "blob",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="core.blob",
                    ),
                ),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "address",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="visits.address",
                    ),
                ),
                ("is_waiting", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
