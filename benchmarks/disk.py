"""Disk used per offer and per price observation, indexes included.

python -m benchmarks.disk [OFFERS]; see benchmarks.large for the databases.
"""

import sys

from django.db import connection

from benchmarks.large.databases import open_catalogue
from benchmarks.large.sample import OFFERS
from comparator.catalogue.models import PriceObservation

_SIZES = {
    "sqlite": """
        SELECT tbl_name, SUM(pgsize) FROM dbstat('main', 1) JOIN sqlite_master USING (name)
        GROUP BY tbl_name""",
    "postgresql": "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables",
}
_PARTS = {
    "offer": "catalogue_offer",
    "crawler's address": "visits_address",
    "product": "catalogue_product",
    "search and tallies": "analysis_",
}


def main(offers: int) -> None:
    open_catalogue(offers)
    with connection.cursor() as cursor:
        cursor.execute(_SIZES[connection.vendor])
        sizes = dict(cursor.fetchall())
    each = {
        part: sum(size for table, size in sizes.items() if table.startswith(prefix)) / offers
        for part, prefix in _PARTS.items()
    }
    each["matcher's index"] = sizes["catalogue_candidatekey"] / OFFERS  # it covers only the sample
    print(f"{connection.vendor}, {sum(sizes.values()) / 1e9:.2f} GB for {offers:,} offers")
    for part, size in (each | {"in all": sum(each.values())}).items():
        print(f"  {part:<20}{size:6.0f} bytes an offer")
    observation = sizes["catalogue_priceobservation"] / PriceObservation.objects.count()
    print(f"  {observation:.0f} bytes a price observation")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
