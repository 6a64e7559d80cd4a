"""Writing each product's search entry, which the database keeps in its full-text index."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db import transaction

from comparator.analysis.models import Change, SearchEntry, SearchState, SearchWord
from comparator.analysis.search import headlines, terms
from comparator.analysis.search.language import asking_language_once, site_language
from comparator.analysis.search.measures import measure_terms
from comparator.catalogue.categories.names import is_list
from comparator.catalogue.locking import let_others_write
from comparator.catalogue.models import Offer, Product

# Raise this whenever a text would give other terms than before.
TERMS_VERSION = 4
BATCH_SIZE = 500


class _Source(NamedTuple):
    """All that a product's entry is made from."""

    name: str
    brand: str
    code: str
    category_id: int | None
    offers: list[tuple[Any, ...]]

    @property
    def label(self) -> str:
        """Kept in the entry, so that a mere change of price costs no reading of titles."""
        return f"_from_{blake2b(repr((_scheme(), self)).encode(), digest_size=8).hexdigest()}"


@asking_language_once()
def index_products(product_ids: Collection[int]) -> None:
    """Bring these products' entries up to date."""
    sources = _sources(product_ids)
    stored = dict(SearchEntry.objects.filter(pk__in=product_ids).values_list("pk", "headline"))
    changed: list[SearchEntry] = []
    words: set[str] = set()
    for pk, source in sources.items():
        if source.label not in stored.get(pk, ""):
            texts = _texts(source)
            changed.append(_entry(pk, source, texts))
            words.update(*map(terms.text_words, texts))

    if outdated := stored.keys() - (sources.keys() - {entry.pk for entry in changed}):
        SearchEntry.objects.filter(pk__in=outdated).delete()
    SearchEntry.objects.bulk_create(changed)
    spelt = (SearchWord(word, word.isalpha()) for word in sorted(words) if word.isalnum())
    SearchWord.objects.bulk_create(spelt, ignore_conflicts=True)


def rewrite_outdated_entries() -> None:
    """Index every product again, once after an upgrade or a change of the site's language."""
    scheme = _scheme()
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


def _scheme() -> str:
    return f"{TERMS_VERSION} {site_language()}"


def _sources(product_ids: Collection[int]) -> dict[int, _Source]:
    """For those of the products that have a current offer."""
    current = Offer.objects.current().filter(product__in=product_ids).order_by("pk")
    offers = defaultdict(list)
    for row in current.values_list(
        "product", "shop", "category_path", "specs", "name", "mpn", "colour"
    ):
        offers[row[0]].append(row[1:])
    products = Product.objects.filter(pk__in=offers)
    rows = products.values_list("pk", "name", "brand", "model_code", "category")
    return {row[0]: _Source(*row[1:], offers[row[0]]) for row in rows}


def _texts(source: _Source) -> set[str]:
    texts = {source.name, source.brand, source.code}
    for _, path, _, *said in source.offers:
        texts.update(said)
        if not is_list(shelf := path.rpartition(">")[2]):
            texts.add(shelf)
    return {terms.fold(text) for text in texts if text}


def _entry(pk: int, source: _Source, texts: set[str]) -> SearchEntry:
    labels = {terms.brand_term(source.brand), terms.category_term(source.category_id or 0)}
    found = labels.union(*map(terms.text_terms, texts))
    for shop_id, _, specs, *_ in source.offers:
        specified = terms.fold("; ".join(map(str, specs.values())))
        found |= {terms.shop_term(shop_id), *measure_terms(specified, with_bare_numbers=False)}
    headline = headlines.headline_terms(source.name, source.brand)
    headline |= {*terms.text_terms(terms.fold(source.brand)), *labels, source.label}
    return SearchEntry(product_id=pk, terms=_spaced(found), headline=_spaced(headline))


def _spaced(found: Iterable[str]) -> str:
    return f" {' '.join(sorted(found))} "
