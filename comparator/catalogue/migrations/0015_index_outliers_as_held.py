from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0014_offer_cost"),
        ("shops", "0004_link_pattern_and_own_shop"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="offer",
            name="held_offers",
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(
                    ("is_held", True), ("rival_price__isnull", False), _connector="OR"
                ),
                fields=["id"],
                name="held_offers",
            ),
        ),
    ]
