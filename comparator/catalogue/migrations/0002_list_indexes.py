from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0001_initial"),
        ("shops", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="productsummary",
            name="catalogue_p_saving__f5072e_idx",
        ),
        migrations.RemoveIndex(
            model_name="productsummary",
            name="catalogue_p_drop_sh_25442a_idx",
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(fields=["id", "retired_at", "name"], name="offer_names"),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(
                    ("condition", "used"), ("condition", "refurbished"), _connector="OR"
                ),
                fields=["id", "condition"],
                name="second_hand_offers",
            ),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(
                    ("availability", "out_of_stock"), ("availability", "preorder"), _connector="OR"
                ),
                fields=["id", "availability"],
                name="offers_not_in_stock",
            ),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(("is_held", True)), fields=["id"], name="held_offers"
            ),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(("price", None)), fields=["id"], name="unpriced_offers"
            ),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(("retired_at__isnull", False)),
                fields=["id"],
                name="retired_offers",
            ),
        ),
        migrations.AddIndex(
            model_name="productsummary",
            index=models.Index(
                fields=["-saving_share", "product"], name="catalogue_p_saving__399bbc_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="productsummary",
            index=models.Index(
                fields=["-drop_share", "product"], name="catalogue_p_drop_sh_47647b_idx"
            ),
        ),
    ]
