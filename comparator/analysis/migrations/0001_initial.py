import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalogue", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("product_ids", models.JSONField()),
                ("is_tallied", models.BooleanField(db_index=True, default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Contribution",
            fields=[
                ("product_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("category_ids", models.TextField()),
                ("band", models.SmallIntegerField(null=True)),
                ("shops", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "product",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search_entry",
                        serialize=False,
                        to="catalogue.product",
                    ),
                ),
                ("terms", models.TextField()),
                ("headline", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="SearchWord",
            fields=[
                ("word", models.CharField(max_length=40, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="BandTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("category_id", models.BigIntegerField()),
                ("band", models.SmallIntegerField()),
                ("products", models.IntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("category_id", "band"), name="one_band_tally")
                ],
            },
        ),
        migrations.CreateModel(
            name="ShopTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("category_id", models.BigIntegerField()),
                ("shop_id", models.BigIntegerField()),
                ("products", models.IntegerField(default=0)),
                ("compared", models.IntegerField(default=0)),
                ("wins", models.IntegerField(default=0)),
                ("premium", models.BigIntegerField(default=0)),
                ("lead", models.BigIntegerField(default=0)),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["shop_id", "category_id"], name="analysis_sh_shop_id_4ba055_idx"
                    ),
                    models.Index(
                        fields=["category_id", "-wins"], name="analysis_sh_categor_c0277b_idx"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("category_id", "shop_id"), name="one_shop_tally"
                    )
                ],
            },
        ),
    ]
