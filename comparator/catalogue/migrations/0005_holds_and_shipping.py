from django.db import migrations, models

import comparator.core.money


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0004_offer_variants"),
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="offer",
            name="free_shipping_from",
            field=comparator.core.money.AmountField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="offer",
            name="is_missing",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="offer",
            name="is_price_confirmed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="offer",
            name="is_price_taught",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="offer",
            name="is_retired_by_admin",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="offer",
            name="rival_price",
            field=comparator.core.money.AmountField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="priceobservation",
            name="shop_answer",
            field=models.CharField(
                blank=True,
                choices=[("awaited", "Awaited"), ("right", "Right"), ("wrong", "Wrong")],
                max_length=7,
            ),
        ),
        migrations.AlterField(
            model_name="priceobservation",
            name="status",
            field=models.CharField(
                choices=[
                    ("accepted", "Accepted"),
                    ("held", "Held"),
                    ("struck", "Struck"),
                    ("doubted", "Doubted"),
                ],
                default="accepted",
                max_length=8,
            ),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(("rival_price__isnull", False)),
                fields=["id"],
                name="outlying_offers",
            ),
        ),
    ]
