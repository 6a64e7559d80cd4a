import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0002_watch_colour"),
        ("catalogue", "0016_offer_is_undeliverable"),
    ]

    operations = [
        migrations.AddField(
            model_name="watch",
            name="chosen",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="catalogue.product",
            ),
        ),
    ]
