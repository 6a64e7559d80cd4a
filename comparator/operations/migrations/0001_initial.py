from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("worker", "Worker"),
                            ("scheduler", "Scheduler"),
                            ("queue", "Queue"),
                        ],
                        max_length=10,
                    ),
                ),
                ("process", models.CharField(max_length=300)),
                ("beat_at", models.DateTimeField()),
            ],
            options={
                "verbose_name_plural": "status",
                "constraints": [
                    models.UniqueConstraint(fields=("role", "process"), name="one_heartbeat")
                ],
            },
        ),
    ]
