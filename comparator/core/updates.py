"""Giving many rows each a number of its own."""

from collections.abc import Mapping
from itertools import chain
from typing import Any, cast

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.functions import Cast
from django.db.models.sql.compiler import SQLCompiler

from comparator.core.batches import batched

BATCH_SIZE = 250


class NumberById(models.Func):
    """Django's Case and When build a whole filter for each row, which costs ten times as much."""

    def __init__(self, numbers: Mapping[int, float | None]) -> None:
        super().__init__(models.F("pk"))
        self.numbers = numbers

    def as_sql(  # type: ignore[override]
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper
    ) -> tuple[str, list[Any]]:
        column, _ = compiler.compile(self.source_expressions[0])
        cases = " WHEN %s THEN %s" * len(self.numbers)
        return f"CASE {column}{cases} END", list(chain(*self.numbers.items()))


def update_each(model: type[models.Model], name: str, numbers: Mapping[int, float | None]) -> None:
    """Set a field to each row's number, by the row's id."""
    column = cast(models.Field, model._meta.get_field(name))
    for ids in batched(numbers, BATCH_SIZE):
        own = Cast(NumberById({pk: numbers[pk] for pk in ids}), column)
        model._default_manager.filter(pk__in=ids).update(**{name: own})
