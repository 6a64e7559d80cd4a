from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import comparator.core.money


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "__first__"),
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="catalogue.category",
                    ),
                ),
                (
                    "is_edited",
                    models.BooleanField(
                        default=False, editable=False, verbose_name="edited by an admin"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "categories",
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="MatchingState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.BigIntegerField(default=0)),
                ("keys_version", models.PositiveIntegerField(default=0)),
                ("indexed_offers", models.BigIntegerField(default=0)),
                ("indexed_through", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="CandidateKey",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField()),
                ("offer_ids", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="ExchangeRate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        max_length=3,
                        unique=True,
                        validators=[comparator.core.money.validate_currency],
                    ),
                ),
                (
                    "per_euro",
                    models.DecimalField(
                        decimal_places=6,
                        max_digits=15,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.000001"))],
                        verbose_name="units per euro",
                    ),
                ),
                ("date", models.DateField()),
                ("is_manual", models.BooleanField(default=False, verbose_name="set by an admin")),
            ],
            options={
                "ordering": ["currency"],
            },
        ),
        migrations.CreateModel(
            name="SiteCurrency",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=3)),
                ("is_from_setting", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ShopCategory",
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
                        related_name="categories",
                        to="shops.shop",
                    ),
                ),
                ("path", models.CharField(max_length=500)),
                (
                    "category",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shop_categories",
                        to="catalogue.category",
                    ),
                ),
                ("is_pinned", models.BooleanField(default=False, verbose_name="set by an admin")),
            ],
            options={
                "verbose_name_plural": "shop categories",
                "constraints": [
                    models.UniqueConstraint(fields=("shop", "path"), name="one_shop_category")
                ],
            },
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                ("is_named", models.BooleanField(default=False, verbose_name="named by an admin")),
                ("brand", models.CharField(blank=True, max_length=200)),
                (
                    "gtin",
                    models.CharField(blank=True, db_index=True, max_length=14, verbose_name="GTIN"),
                ),
                ("model_code", models.CharField(blank=True, max_length=100)),
                ("image_url", models.CharField(blank=True, max_length=2000)),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="products",
                        to="catalogue.category",
                    ),
                ),
                (
                    "placed_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("shops", "its shops' categories"),
                            ("title", "its title"),
                            ("admin", "an admin"),
                        ],
                        max_length=5,
                    ),
                ),
                (
                    "is_tracked",
                    models.BooleanField(default=False, verbose_name="defined by an admin"),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merged",
                        to="catalogue.product",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProductQuery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="queries",
                        to="catalogue.product",
                    ),
                ),
                ("text", models.CharField(max_length=500, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="ProductAttribute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attributes",
                        to="catalogue.product",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("value", models.CharField(max_length=300)),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["name", "value", "product"], name="catalogue_p_name_86755c_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Offer",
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
                        related_name="offers",
                        to="shops.shop",
                    ),
                ),
                ("key", models.CharField(max_length=2000)),
                (
                    "url",
                    models.CharField(
                        blank=True, db_index=True, max_length=2000, verbose_name="address"
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="offers",
                        to="catalogue.product",
                    ),
                ),
                (
                    "is_pinned",
                    models.BooleanField(default=False, verbose_name="placed by an admin"),
                ),
                (
                    "shop_category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="offers",
                        to="catalogue.shopcategory",
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                ("brand", models.CharField(blank=True, max_length=200)),
                ("sku", models.CharField(blank=True, max_length=100, verbose_name="SKU")),
                (
                    "gtin",
                    models.CharField(blank=True, db_index=True, max_length=14, verbose_name="GTIN"),
                ),
                ("mpn", models.CharField(blank=True, max_length=100, verbose_name="MPN")),
                ("colour", models.CharField(blank=True, max_length=100)),
                (
                    "condition",
                    models.CharField(
                        choices=[("new", "new"), ("refurbished", "refurbished"), ("used", "used")],
                        default="new",
                        max_length=12,
                    ),
                ),
                ("image_url", models.CharField(blank=True, max_length=2000)),
                ("description", models.TextField(blank=True)),
                ("category_path", models.CharField(blank=True, max_length=500)),
                ("specs", models.JSONField(blank=True, default=dict)),
                ("rating", models.FloatField(blank=True, null=True)),
                ("review_count", models.PositiveIntegerField(blank=True, null=True)),
                ("price", comparator.core.money.AmountField(blank=True, null=True)),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("old_price", comparator.core.money.AmountField(blank=True, null=True)),
                ("price_is_from", models.BooleanField(default=False)),
                ("shipping", comparator.core.money.AmountField(blank=True, null=True)),
                (
                    "availability",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("in_stock", "in_stock"),
                            ("out_of_stock", "out_of_stock"),
                            ("preorder", "preorder"),
                        ],
                        max_length=12,
                    ),
                ),
                ("is_held", models.BooleanField(default=False)),
                ("lacks_price", models.BooleanField(default=False)),
                ("sources", models.JSONField(blank=True, default=dict)),
                ("rulings", models.JSONField(blank=True, default=dict)),
                ("first_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("price_checked_at", models.DateTimeField(blank=True, null=True)),
                ("stock_checked_at", models.DateTimeField(blank=True, null=True)),
                ("retired_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["currency", "retired_at"], name="catalogue_o_currenc_a5a90c_idx"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("shop", "key"), name="one_offer_per_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("merge", "Merge"),
                            ("split", "Split"),
                            ("rename", "Rename"),
                            ("keep_apart", "Keep Apart"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="catalogue.product",
                    ),
                ),
                ("description", models.TextField()),
                ("before", models.JSONField(default=dict)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "product edit",
            },
        ),
        migrations.CreateModel(
            name="ProductSummary",
            fields=[
                (
                    "product",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="catalogue.product",
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                ("brand", models.CharField(blank=True, max_length=200)),
                (
                    "category",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="summaries",
                        to="catalogue.category",
                    ),
                ),
                ("has_image", models.BooleanField(default=False)),
                ("offer_count", models.PositiveIntegerField(default=0)),
                ("shop_count", models.PositiveIntegerField(default=0)),
                ("rating", models.FloatField(null=True)),
                ("review_count", models.PositiveIntegerField(default=0)),
                ("currency", models.CharField(max_length=3)),
                (
                    "best_offer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalogue.offer",
                    ),
                ),
                (
                    "best_shop",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="shops.shop",
                    ),
                ),
                ("price", comparator.core.money.AmountField(null=True)),
                ("price_is_from", models.BooleanField(default=False)),
                ("total", comparator.core.money.AmountField(null=True)),
                ("includes_shipping", models.BooleanField(default=False)),
                ("in_stock", models.BooleanField(default=False)),
                (
                    "runner_up_shop",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="shops.shop",
                    ),
                ),
                ("runner_up_total", comparator.core.money.AmountField(null=True)),
                ("saving_share", models.FloatField(default=0)),
                ("highest_total", comparator.core.money.AmountField(null=True)),
                ("previous_price", comparator.core.money.AmountField(null=True)),
                ("drop_share", models.FloatField(default=0)),
                ("rates_date", models.DateField(null=True)),
                ("valid_until", models.DateTimeField(db_index=True, null=True)),
                ("updated_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["category", "total", "product"],
                        name="catalogue_p_categor_08223e_idx",
                    ),
                    models.Index(fields=["-saving_share"], name="catalogue_p_saving__f5072e_idx"),
                    models.Index(fields=["-drop_share"], name="catalogue_p_drop_sh_25442a_idx"),
                    models.Index(
                        fields=["-shop_count", "product"], name="catalogue_p_shop_co_d7ee4b_idx"
                    ),
                    models.Index(fields=["total", "product"], name="catalogue_p_total_d2b384_idx"),
                    models.Index(
                        fields=["-rating", "product"], name="catalogue_p_rating_7dd92f_idx"
                    ),
                    models.Index(
                        fields=["category", "-shop_count", "product"],
                        name="catalogue_p_categor_aca00e_idx",
                    ),
                    models.Index(fields=["name", "product"], name="catalogue_p_name_7c2cca_idx"),
                    models.Index(
                        fields=["best_shop", "-saving_share"], name="catalogue_p_best_sh_8eb3a7_idx"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PriceObservation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="observations",
                        to="catalogue.offer",
                    ),
                ),
                ("observed_at", models.DateTimeField()),
                ("price", comparator.core.money.AmountField()),
                ("currency", models.CharField(max_length=3)),
                ("is_sold_out", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[("accepted", "Accepted"), ("held", "Held"), ("struck", "Struck")],
                        default="accepted",
                        max_length=8,
                    ),
                ),
                ("doubt", models.JSONField(blank=True, null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["offer", "observed_at"], name="catalogue_p_offer_i_894f16_idx"
                    ),
                    models.Index(
                        condition=models.Q(("status", "held")),
                        fields=["observed_at"],
                        name="held_prices",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="catalogue.offer",
                    ),
                ),
                ("fingerprint", models.CharField(max_length=32)),
                ("text", models.TextField()),
                ("rating", models.FloatField(null=True)),
                ("date", models.DateField(null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("offer", "fingerprint"), name="one_review")
                ],
            },
        ),
        migrations.CreateModel(
            name="ProblemReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="problem_reports",
                        to="catalogue.offer",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("price", "Wrong price"), ("match", "Not the same product")],
                        max_length=8,
                    ),
                ),
                ("message", models.CharField(blank=True, max_length=1000)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resolved_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name_plural": "needs attention",
            },
        ),
        migrations.CreateModel(
            name="PendingOffer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.offer",
                    ),
                ),
                ("needs_matching", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="UnsurePair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.offer",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.offer",
                    ),
                ),
                ("probability", models.FloatField(db_index=True)),
                ("reasons", models.JSONField(default=list)),
            ],
            options={
                "verbose_name_plural": "review queue",
                "constraints": [
                    models.UniqueConstraint(fields=("first", "second"), name="one_unsure_pair")
                ],
            },
        ),
        migrations.CreateModel(
            name="KeptApart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.offer",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.offer",
                    ),
                ),
                (
                    "edit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="kept_apart",
                        to="catalogue.edit",
                    ),
                ),
            ],
        ),
    ]
