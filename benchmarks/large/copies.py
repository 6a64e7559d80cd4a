"""Multiplying the sample in SQL, with its derived rows. Each copy has its own model codes."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import F, Field, Max, Model

from benchmarks.large.sample import OFFERS, PRODUCTS, SERIES
from comparator.analysis.models import BandTally, Contribution, SearchEntry, SearchWord, ShopTally
from comparator.catalogue.models import (
    MatchingState,
    Offer,
    PriceObservation,
    Product,
    ProductAttribute,
    ProductSummary,
)
from comparator.shops.models import ShopPage
from comparator.visits.models import ListedProduct, QueueEntry

# Each comes after those that it points to.
_COPIED: tuple[type[Model], ...] = (
    Product, ShopPage, Offer, PriceObservation, ProductAttribute, ProductSummary, SearchEntry,
    Contribution, QueueEntry, ListedProduct,
)  # fmt: skip
_ID_STEPS = {"product_id": PRODUCTS, "offer_id": OFFERS, "best_offer_id": OFFERS, "page_id": OFFERS}
_WITH_CODE = {
    "name", "mpn", "model_code", "key", "url", "image_url", "terms", "headline",
    "word",
}  # fmt: skip

_INDEXES = {
    "sqlite": """
        SELECT 'DROP INDEX ' || name, sql FROM sqlite_master
        WHERE type = 'index' AND tbl_name = %(table)s AND sql IS NOT NULL""",
    "postgresql": """
        SELECT 'DROP INDEX ' || indexname, indexdef FROM pg_indexes
        WHERE tablename = %(table)s AND indexname NOT IN (SELECT conname FROM pg_constraint)
        UNION ALL
        SELECT 'ALTER TABLE ' || conrelid::regclass || ' DROP CONSTRAINT ' || conname,
            'ALTER TABLE ' || conrelid::regclass || ' ADD CONSTRAINT ' || conname || ' '
            || pg_get_constraintdef(oid)
        FROM pg_constraint WHERE conrelid::regclass::text = %(table)s AND contype IN ('f', 'u')""",
}
_ROOM_TO_SORT = {
    "sqlite": "PRAGMA cache_size = -500000",
    "postgresql": "SET maintenance_work_mem = '500MB'",
}


def multiply(copies: int) -> None:
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        cursor.execute(_ROOM_TO_SORT[connection.vendor])
        for model in _COPIED if copies > 1 else ():
            last = model._default_manager.aggregate(last=Max("pk"))["last"]
            with transaction.atomic(), _without_indexes(model):
                for copy in range(1, copies):
                    cursor.execute(
                        f"{_copying(model, copy, last)} {model._meta.pk.column} <= {last}"
                    )
        for copy in range(1, copies):
            cursor.execute(f"{_copying(SearchWord, copy, 0)} word LIKE '%{SERIES}'")
        for statement in connection.ops.sequence_reset_sql(no_style(), _COPIED):
            cursor.execute(statement)
        for tally in (ShopTally, BandTally):
            tally.objects.update(**{name: F(name) * copies for name in tally.COUNTS})
        # The matcher's index covers the sample alone; building the rest would take many minutes.
        MatchingState.objects.update(indexed_through=OFFERS * copies)
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")


@contextmanager
def _without_indexes(model: type[Model]) -> Iterator[None]:
    """Building them afterwards is many times quicker than keeping them up."""
    with connection.cursor() as cursor:
        cursor.execute(_INDEXES[connection.vendor], {"table": model._meta.db_table})
        statements = cursor.fetchall()
        for drop, _ in statements:
            cursor.execute(drop)
        yield
        for _, create in statements:
            cursor.execute(create)


def _copying(model: type[Model], copy: int, last_id: int) -> str:
    """An INSERT that lacks only its condition."""
    fields, table = model._meta.concrete_fields, model._meta.db_table
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = ", ".join(_copied_value(field, copy, last_id) for field in fields)
    return f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table} WHERE"


def _copied_value(field: Field, copy: int, last_id: int) -> str:
    column = f'"{field.column}"'
    if step := (_ID_STEPS | {"id": last_id}).get(field.attname):
        return f"{column} + {step * copy}"
    if field.name in _WITH_CODE:
        return f"replace({column}, '{SERIES}', '{SERIES + copy}')"
    return column
