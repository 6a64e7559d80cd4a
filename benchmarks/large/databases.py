"""Switching this process between the catalogues' databases."""

import shutil
import sys
from pathlib import Path

from django.conf import settings
from django.db import connection

from benchmarks.large.copies import multiply
from benchmarks.large.sample import OFFERS, store_sample
from comparator.catalogue.models import MatchingState
from comparator.core.database import migrate


def open_catalogue(offers: int) -> None:
    """Seeds it the first time. Its prices stay fresh for three days."""
    is_new = not _exists(offers)
    if is_new:
        if offers > OFFERS:
            open_catalogue(OFFERS)
        print(f"Seeding {_name(offers)}", file=sys.stderr)
        _create(offers)
    connection.close()
    connection.settings_dict["NAME"] = _name(offers)
    migrate()
    if is_new:
        if offers == OFFERS:
            store_sample()
        multiply(offers // OFFERS)
    if not MatchingState.objects.filter(indexed_through__gte=offers).exists():
        sys.exit(f"{_name(offers)} was left half seeded. Delete it.")


def _name(offers: int) -> str:
    name = f"benchmark_{offers}"
    return str(settings.HOME / f"{name}.sqlite3") if connection.vendor == "sqlite" else name


def _exists(offers: int) -> bool:
    if connection.vendor == "sqlite":
        return Path(_name(offers)).exists()
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_database WHERE datname = %s", [_name(offers)])
        return cursor.fetchone() is not None


def _create(offers: int) -> None:
    """Empty for the sample, and otherwise as a copy of it."""
    if connection.vendor == "postgresql":
        template = f"TEMPLATE {_name(OFFERS)}" if offers > OFFERS else ""
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {_name(offers)} {template}")
    elif offers > OFFERS:
        connection.close()  # which empties the write-ahead log into the file
        shutil.copyfile(_name(OFFERS), _name(offers))
