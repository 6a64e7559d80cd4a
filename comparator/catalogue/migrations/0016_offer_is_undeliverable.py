from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalogue", "0015_index_outliers_as_held")]

    operations = [
        migrations.AddField(
            model_name="offer",
            name="is_undeliverable",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
