"""Writing each product's search entry, which the database keeps in its full-text index."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction

from comparator.analysis.models import Change, SearchEntry, SearchState, SearchWord
from comparator.analysis.search import headlines, terms
from comparator.analysis.search.language import site_language
from comparator.analysis.search.measures import measure_terms
from comparator.catalogue.locking import let_others_write
from comparator.catalogue.models import Offer, Product

# Raise this whenever a text would give other terms than before.
TERMS_VERSION = 3
BATCH_SIZE = 500


def index_products(product_ids: Collection[int]) -> None:
    """Bring these products' entries up to date. Those that read the same are not written."""
    texts, labels = _from_offers(product_ids)
    entries = SearchEntry.objects.filter(pk__in=product_ids)
    stored = {pk: tuple(rest) for pk, *rest in entries.values_list("pk", "terms", "headline")}
    changed: list[SearchEntry] = []
    words: set[str] = set()
    products = Product.objects.filter(pk__in=texts)
    for pk, name, brand, code, category_id in products.values_list(
        "pk", "name", "brand", "model_code", "category"
    ):
        folded = {terms.fold(text) for text in {*texts[pk], name, brand, code} if text}
        own = [terms.brand_term(brand), terms.category_term(category_id or 0)]
        found = labels[pk].union(own, *map(terms.text_terms, folded))
        headline = headlines.headline_terms(name).union(own, terms.text_terms(terms.fold(brand)))
        entry = SearchEntry(product_id=pk, terms=_spaced(found), headline=_spaced(headline))
        if stored.get(pk) != (entry.terms, entry.headline):
            changed.append(entry)
            words.update(*map(terms.text_words, folded))

    if outdated := stored.keys() - (texts.keys() - {entry.pk for entry in changed}):
        SearchEntry.objects.filter(pk__in=outdated).delete()
    SearchEntry.objects.bulk_create(changed)
    spelt = sorted(word for word in words if word.isalnum())
    SearchWord.objects.bulk_create(map(SearchWord, spelt), ignore_conflicts=True)


def rewrite_outdated_entries() -> None:
    """Index every product again, once after an upgrade or a change of the site's language."""
    scheme = f"{TERMS_VERSION} {site_language()}"
    state = SearchState.objects.filter(scheme=scheme).first() or SearchState(pk=1, scheme=scheme)
    while not state.is_complete:
        with transaction.atomic():
            rest = Product.objects.filter(pk__gt=state.indexed_through).order_by("pk")
            locked = rest.select_for_update(no_key=True).values_list("pk", flat=True)
            ids = list(locked[:BATCH_SIZE])
            index_products(ids)
            state.indexed_through = max(ids, default=state.indexed_through)
            state.is_complete = len(ids) < BATCH_SIZE
            state.save()
            Change.objects.create(product_ids=[])
        let_others_write()


def _from_offers(product_ids: Collection[int]) -> tuple[dict[int, set[str]], dict[int, set[str]]]:
    """By product: the texts to index, and the labels for its shops and specified sizes."""
    texts: dict[int, set[str]] = defaultdict(set)
    labels: dict[int, set[str]] = defaultdict(set)
    offers = Offer.objects.current().filter(product__in=product_ids)
    for pk, shop_id, path, specs, *said in offers.values_list(
        "product", "shop", "category_path", "specs", "name", "mpn", "colour"
    ):
        texts[pk].update(said)
        if not headlines.is_list((shelf := path.rpartition(">")[2]).lower()):
            texts[pk].add(shelf)
        specified = terms.fold("; ".join(map(str, specs.values())))
        labels[pk].update([terms.shop_term(shop_id)], measure_terms(specified, False))
    return texts, labels


def _spaced(found: Iterable[str]) -> str:
    return f" {' '.join(sorted(found))} "
