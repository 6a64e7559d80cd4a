from django.db import migrations, models


def mark_alphabetic_words(apps, schema_editor):
    words = apps.get_model("analysis", "SearchWord").objects
    words.exclude(word__regex=r"\d").update(is_alphabetic=True)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0004_review_judges")]

    operations = [
        migrations.AddField(
            model_name="searchword", name="is_alphabetic", field=models.BooleanField(default=False)
        ),
        migrations.RunPython(mark_alphabetic_words, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="searchword",
            index=models.Index(
                condition=models.Q(is_alphabetic=True), fields=["word"], name="alphabetic_words"
            ),
        ),
    ]
