"""Writing each product's search entry, which the database keeps in its full-text index."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from comparator.analysis.models import SearchEntry, SearchWord
from comparator.analysis.search import terms
from comparator.catalogue.models import Offer, Product


def index_products(product_ids: Collection[int]) -> None:
    """Bring these products' entries up to date. Those that read the same are not written."""
    offers = Offer.objects.current().filter(product__in=product_ids)
    texts: dict[int, set[str]] = defaultdict(set)
    shops: dict[int, set[str]] = defaultdict(set)
    for pk, shop_id, path, *said in offers.values_list(
        "product", "shop", "category_path", "name", "mpn", "colour"
    ):
        texts[pk].update(said, [path.rpartition(">")[2]])
        shops[pk].add(terms.shop_term(shop_id))

    entries = SearchEntry.objects.filter(pk__in=product_ids)
    stored = {pk: tuple(rest) for pk, *rest in entries.values_list("pk", "terms", "headline")}
    changed: list[SearchEntry] = []
    words: set[str] = set()
    products = Product.objects.filter(pk__in=texts)
    for pk, name, brand, code in products.values_list("pk", "name", "brand", "model_code"):
        texts[pk].update((name, brand, code))
        found = shops[pk].union([terms.brand_term(brand)], *map(terms.text_terms, texts[pk]))
        headline = terms.headline_terms(f"{brand} {name}")
        entry = SearchEntry(product_id=pk, terms=_spaced(found), headline=_spaced(headline))
        if stored.get(pk) != (entry.terms, entry.headline):
            changed.append(entry)
            words.update(*map(terms.text_words, texts[pk]))

    if outdated := stored.keys() - (texts.keys() - {entry.pk for entry in changed}):
        SearchEntry.objects.filter(pk__in=outdated).delete()
    SearchEntry.objects.bulk_create(changed)
    SearchWord.objects.bulk_create(map(SearchWord, sorted(words)), ignore_conflicts=True)


def _spaced(found: Iterable[str]) -> str:
    return f" {' '.join(sorted(found))} "
