import datetime

import django.core.validators
import django.utils.timezone
from django.db import migrations, models

import comparator.core.money


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Shop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "url",
                    models.CharField(
                        blank=True,
                        help_text="Empty for a shop that is known only from feeds.",
                        max_length=2000,
                        verbose_name="address",
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="visit on schedule")),
                (
                    "followed_pages_only",
                    models.BooleanField(
                        default=False,
                        help_text="Read only the pages that you added, and follow no links.",
                    ),
                ),
                (
                    "depth",
                    models.PositiveSmallIntegerField(
                        default=5,
                        help_text="0 is the start page alone.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                    ),
                ),
                (
                    "max_pages",
                    models.PositiveIntegerField(
                        default=10000,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                        verbose_name="page limit",
                    ),
                ),
                (
                    "delay",
                    models.FloatField(
                        default=1.0,
                        help_text="Seconds between requests.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                (
                    "visit_interval",
                    models.DurationField(
                        default=datetime.timedelta(days=1),
                        validators=[
                            django.core.validators.MinValueValidator(
                                datetime.timedelta(seconds=60)
                            ),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=365)),
                        ],
                    ),
                ),
                (
                    "allow_private",
                    models.BooleanField(
                        default=False,
                        help_text="For a shop on this machine or your own network.",
                        verbose_name="allow a private address",
                    ),
                ),
                (
                    "render_javascript",
                    models.BooleanField(default=False, verbose_name="render JavaScript"),
                ),
                (
                    "feed_url",
                    models.CharField(blank=True, max_length=2000, verbose_name="feed address"),
                ),
                (
                    "currency",
                    models.CharField(
                        blank=True,
                        help_text="For prices that name none, and for the shipping rule.",
                        max_length=3,
                        validators=[comparator.core.money.validate_currency],
                    ),
                ),
                (
                    "shipping_flat",
                    comparator.core.money.AmountField(
                        blank=True,
                        help_text="Empty means unknown.",
                        null=True,
                        verbose_name="flat shipping rate",
                    ),
                ),
                (
                    "free_shipping_from",
                    comparator.core.money.AmountField(
                        blank=True, help_text="Orders of at least this amount ship free.", null=True
                    ),
                ),
                (
                    "tax_rate",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        help_text="Percent to add, only for a shop that shows net prices.",
                        max_digits=5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("url", ""), _negated=True),
                        fields=("url",),
                        name="one_shop_per_address",
                    )
                ],
            },
        ),
    ]
