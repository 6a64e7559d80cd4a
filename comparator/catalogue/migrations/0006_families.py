import django.db.models.deletion
from django.db import migrations, models

import comparator.core.money


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0005_holds_and_shipping"),
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FamilyKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="product",
            name="family",
            field=models.PositiveBigIntegerField(
                blank=True, db_index=True, editable=False, null=True
            ),
        ),
        migrations.AddField(
            model_name="product",
            name="size",
            field=models.CharField(blank=True, editable=False, max_length=100),
        ),
        migrations.AddField(
            model_name="productsummary",
            name="family",
            field=models.PositiveBigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="productsummary",
            name="unit",
            field=models.CharField(blank=True, max_length=5),
        ),
        migrations.AddField(
            model_name="productsummary",
            name="unit_price",
            field=comparator.core.money.AmountField(null=True),
        ),
        migrations.AddIndex(
            model_name="productsummary",
            index=models.Index(
                condition=models.Q(("family__isnull", False)),
                fields=["family"],
                name="family_members",
            ),
        ),
        migrations.AddIndex(
            model_name="productsummary",
            index=models.Index(
                condition=models.Q(("unit_price__isnull", False)),
                fields=["unit", "unit_price", "product"],
                name="unit_prices",
            ),
        ),
        migrations.AddField(
            model_name="familykey",
            name="product",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="family_keys",
                to="catalogue.product",
            ),
        ),
    ]
