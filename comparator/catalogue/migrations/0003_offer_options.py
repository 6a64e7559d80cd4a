from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0002_list_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="offer",
            name="options",
            field=models.JSONField(blank=True, default=dict),
        ),
    ]
