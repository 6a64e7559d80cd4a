from django.db import migrations

BATCH_SIZE = 5000


def queue_offers(apps, schema_editor):
    """The worker then gives every product its family and its unit price."""
    offers = apps.get_model("catalogue", "Offer").objects.filter(retired_at=None).order_by("pk")
    pending = apps.get_model("catalogue", "PendingOffer")
    last = 0
    while ids := list(offers.filter(pk__gt=last).values_list("pk", flat=True)[:BATCH_SIZE]):
        pending.objects.bulk_create(pending(offer_id=pk, needs_matching=False) for pk in ids)
        last = ids[-1]


class Migration(migrations.Migration):
    dependencies = [("catalogue", "0006_families")]

    operations = [migrations.RunPython(queue_offers, migrations.RunPython.noop)]
