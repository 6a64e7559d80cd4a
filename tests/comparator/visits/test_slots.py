import re
from html import unescape

from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl, refresh, register


class WithNotes(Storefront):
    def product(self, item):
        notes = [f"Q{item.number}X", *(f"Lot {item.number}{n}" for n in range(item.number % 3 + 1))]
        listed = "".join(f"<li>{note}</li>" for note in notes)
        return super().product(item).replace("<form", f'<ul class="notes">{listed}</ul><form')


def test_an_admin_names_one_value_of_a_repeated_slot(admin_client, db):
    with WithNotes(size=6) as site:
        crawl(shop := register(site))
        page = f"/admin/shops/shop/templates/{shop.templates.get(kind='product').pk}/"
        entry, *_ = re.findall(r'value="(slot\d+:[^"]*Q\dX)"', admin_client.get(page).text)
        asked = {"slot": unescape(entry), "field": "mpn"}
        draft = admin_client.post(f"{page}slots/", asked).context["draft"]
        admin_client.post(f"{page}slots/", asked | {"previewed": draft.fingerprint})
        refresh(shop)

    assert set(shop.offers.values_list("mpn", flat=True)) == {f"Q{n}X" for n in range(1, 7)}
