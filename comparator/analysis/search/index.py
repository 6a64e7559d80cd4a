"""Writing and asking the full-text index: FTS5 on SQLite, a GIN index on PostgreSQL."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.lookups import In

from comparator.analysis.models import SearchEntry, SearchWord
from comparator.analysis.search import terms
from comparator.analysis.search.terms import Clause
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


def count_matches(clauses: list[Clause], at_most: int) -> int:
    select, expression = _select(clauses)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM ({select} LIMIT %s) AS found", [expression, at_most])
        return int(cursor.fetchone()[0])


def looked_up(clauses: list[Clause], at_most: int | None = None) -> Q:
    """A condition on summaries that starts from the index: quick when few products match."""
    select, expression = _select(clauses)
    if at_most is not None:
        select = f"{select} LIMIT {at_most:d}"
        if connection.vendor == "postgresql":
            # It expects an array to be short, and so does not walk a sorted index in vain.
            select = f"SELECT unnest(ARRAY({select}))"
    return Q(pk__in=RawSQL(select, [expression]))


def shops_listing(product_ids: Collection[int]) -> set[int]:
    """From one entry for each product, which is quicker than from all their offers."""
    entries = SearchEntry.objects.filter(among("pk", product_ids)).values_list("terms", flat=True)
    return terms.shop_ids(" ".join(entries))


def checked(clauses: list[Clause], by_row: bool) -> Q | Exists | In:
    """The same condition, tested while the database walks another index.

    The set of all matches takes a while to make, but then no other product's row is read.
    """
    # PostgreSQL keeps statistics of the terms, and tests row by row by itself where that pays.
    if connection.vendor == "postgresql":
        return looked_up(clauses)
    if by_row:
        return _within("terms", clauses)
    select, expression = _select(clauses)
    return In(F("pk") + 0, RawSQL(select, [expression]))


def first_matches(clauses: list[Clause], summaries: QuerySet[Any], at_most: int) -> list[int]:
    """Ids of matches that are among these summaries. No match after the last of them is read."""
    if connection.vendor == "postgresql":
        return list(summaries.filter(looked_up(clauses)).values_list("pk", flat=True)[:at_most])
    select, expression = _select(clauses)
    own = summaries.filter(pk=RawSQL("analysis_fulltext.rowid", [])).values("pk")
    test, values = own.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"{select} AND EXISTS ({test}) LIMIT %s", [expression, *values, at_most])
        return [pk for (pk,) in cursor.fetchall()]


def among(column: str, ids: Collection[int]) -> Q:
    """As `column__in`, which takes longer to prepare for a thousand ids than to run."""
    if connection.vendor == "postgresql":
        listed = RawSQL("SELECT unnest(%s::bigint[])", [f"{{{','.join(map(str, ids))}}}"])
    else:
        listed = RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])
    return Q(**{f"{column}__in": listed})


def in_headline(clauses: list[Clause]) -> Exists:
    return _within("headline", clauses)


def _within(column: str, clauses: list[Clause]) -> Exists:
    lookup = f"{column}__contains"
    each = (reduce(or_, (Q(**{lookup: f" {term} "}) for term in sorted(c))) for c in clauses)
    return Exists(SearchEntry.objects.filter(*each, pk=OuterRef("pk")))


def _spaced(found: Iterable[str]) -> str:
    return f" {' '.join(sorted(found))} "


def _select(clauses: list[Clause]) -> tuple[str, str]:
    # Terms hold only letters, digits and underscores, so quotes around them are enough.
    if connection.vendor == "postgresql":
        select = "SELECT product_id FROM analysis_searchentry WHERE vector @@ %s::tsquery"
        quote, either, both = "'", " | ", " & "
    else:
        select = "SELECT rowid FROM analysis_fulltext WHERE analysis_fulltext MATCH %s"
        quote, either, both = '"', " OR ", " AND "
    groups = (either.join(f"{quote}{term}{quote}" for term in sorted(c)) for c in clauses)
    return select, both.join(f"({group})" for group in groups)
