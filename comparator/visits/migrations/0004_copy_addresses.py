"""Share each address out among the page, the queue, the aliases and the listings' memory."""

from django.core.management.color import no_style
from django.db import migrations

# Pages keep their addresses' ids. They lose their validators, so that each is read in full once
# more, for its variants.
COPY = [
    """INSERT INTO shops_shoppage (id, shop_id, "key", url, is_followed, is_requested, kind,
        read_at, etag, last_modified, content_key, slug_key, misses)
    SELECT id, shop_id, "key", url, is_followed, FALSE, kind, read_at, '', '',
        CASE WHEN alias_of_id IS NULL THEN content_key ELSE '' END,
        CASE WHEN alias_of_id IS NULL AND kind = 'product' THEN slug_key ELSE '' END, misses
    FROM visits_address""",
    """INSERT INTO visits_queueentry (page_id, visit_id, state, note, role, depth, attempts,
        pattern, source_pattern, reviews_of_id)
    SELECT id, visit_id, state, note, role, depth, attempts, pattern, source_pattern,
        (SELECT product.id FROM visits_address product WHERE product.offer_id = a.reviews_of_id)
    FROM visits_address a""",
    """INSERT INTO visits_alias (page_id, target_id)
    SELECT id, alias_of_id FROM visits_address WHERE alias_of_id IS NOT NULL""",
    """INSERT INTO visits_listedproduct (page_id, listing_id, category, name, price, currency)
    SELECT id, listed_on_id, listed_category, listed_name, listed_price, '' FROM visits_address
    WHERE listed_on_id IS NOT NULL OR listed_name <> '' OR listed_price IS NOT NULL""",
    """UPDATE catalogue_offer
    SET page_id = (SELECT id FROM visits_address WHERE offer_id = catalogue_offer.id)
    WHERE id IN (SELECT offer_id FROM visits_address)""",
    """UPDATE visits_template SET "key" = kind || '-' || id""",
]


def continue_ids(apps, editor):
    pages = apps.get_model("shops", "ShopPage")
    for statement in editor.connection.ops.sequence_reset_sql(no_style(), [pages]):
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("visits", "0003_pages"), ("catalogue", "0009_offer_page")]

    operations = [migrations.RunSQL(COPY), migrations.RunPython(continue_ids)]
