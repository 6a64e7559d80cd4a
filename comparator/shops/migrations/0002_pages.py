import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ShopPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                (
                    "is_followed",
                    models.BooleanField(default=False, verbose_name="added by an admin"),
                ),
                ("is_requested", models.BooleanField(default=False)),
                ("kind", models.CharField(blank=True, max_length=10)),
                ("read_at", models.DateTimeField(null=True)),
                ("etag", models.CharField(blank=True, max_length=200)),
                ("last_modified", models.CharField(blank=True, max_length=200)),
                ("content_key", models.CharField(blank=True, max_length=32)),
                ("slug_key", models.CharField(blank=True, max_length=32)),
                ("misses", models.PositiveSmallIntegerField(default=0)),
                (
                    "shop",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="shops.shop",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["shop", "content_key"], name="shops_shopp_shop_id_a04f44_idx"
                    ),
                    models.Index(
                        fields=["shop", "slug_key"], name="shops_shopp_shop_id_e4710b_idx"
                    ),
                    models.Index(
                        condition=models.Q(("is_requested", True)),
                        fields=["shop"],
                        name="requested_pages",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("shop", "key"), name="one_row_per_page")
                ],
            },
        ),
    ]
