import tomllib
from pathlib import Path

import pytest

from comparator.catalogue.models import Category
from tests.comparator.zone.reading import tree
from tests.factories import make_offer, make_product, make_shop

LOOSE = tomllib.loads(Path(__file__).with_name("loose_queries.toml").read_text(encoding="utf-8"))


def fill_catalogue():
    shop = make_shop()
    for path, products in LOOSE["catalogue"].items():
        category = None
        for step in path.split(" > "):
            category, _ = Category.objects.get_or_create(name=step, parent=category)
        for brand, name in products:
            make_offer(make_product(name, brand=brand, category=category), shop=shop)


@pytest.mark.django_db
def test_nine_in_ten_loose_queries_have_a_meant_product_among_the_first_three(client):
    fill_catalogue()
    queries = {query: meant for kind in LOOSE["queries"].values() for query, meant in kind.items()}

    missed = {}
    for query, meant in queries.items():
        page = tree(client.get("/search/", {"q": query}))
        first = page.xpath("//li[@class='tile']//h3/a/text()")[:3]
        if not any(meant in name for name in first):
            missed[query] = first

    print(f"Missed {len(missed)} of {len(queries)}: {missed}")
    assert len(queries) >= 100
    assert len(missed) <= len(queries) / 10
