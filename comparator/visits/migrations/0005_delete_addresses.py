from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("visits", "0004_copy_addresses")]

    operations = [
        migrations.AlterField(
            model_name="samplepage",
            name="address",
            field=models.ForeignKey(
                null=True, on_delete=models.SET_NULL, related_name="+", to="shops.shoppage"
            ),
        ),
        migrations.DeleteModel(name="Address"),
    ]
