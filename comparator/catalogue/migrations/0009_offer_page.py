import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0008_category_edits"),
        ("shops", "0002_pages"),
    ]

    operations = [
        migrations.AddField(
            model_name="offer",
            name="page",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="offers",
                to="shops.shoppage",
            ),
        ),
    ]
