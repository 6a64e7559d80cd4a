"""Databases that release 26c4207 made, from its models and without migrations, keep working.

Each holds a six-product `Storefront` whose listings link to aliases: reviews, a changed price,
a lesson for the MPN, a followed and watched product, and a crawl that was paused half-way.
"""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.comparator.visits.storefront import Storefront

SAVED = Path(__file__).with_name("first_release")
DESCRIBE = """
import json
from comparator.alerts.models import Watch
from comparator.catalogue.models import Offer
from comparator.visits.models import Alias, QueueEntry
offers = Offer.objects.order_by("pk")
print(json.dumps({
    "offers": [[o.pk, o.product_id, o.page.url == o.url, o.page.listed.name] for o in offers],
    "mpns": sorted(o.mpn for o in offers),
    "history": {o.name: [str(p.price) for p in o.observations.order_by("pk")] for o in offers},
    "reviews": sum(o.reviews.count() for o in offers),
    "followed": [o.name for o in offers.filter(page__is_followed=True)],
    "watched": [watch.product.name for watch in Watch.objects.all()],
    "aliases": Alias.objects.count(),
    "queued": QueueEntry.objects.filter(state="queued").count(),
}))
"""


def move_shop(database, origin):
    """The shop was on another port, and had asked for a pause."""
    (old,) = database.execute("SELECT url FROM shops_shop").fetchone()
    for table in ("shops_shop", "visits_address", "catalogue_offer"):
        database.execute(f"UPDATE {table} SET url = replace(url, '{old}', '{origin}/')")
    database.execute("UPDATE visits_shopstate SET next_request_at = 0")


def describe(machine):
    return json.loads(machine.run("shell", "--no-imports", "--command", DESCRIBE).stdout)


def assert_upgrades(machine, site):
    machine.run("migrate")
    before = describe(machine)
    followed = [site.items[2].name]
    assert before["mpns"] == [f"H-{number:04}" for number in range(1, 7)]
    assert before["history"][site.items[1].name] == ["26.9500", "24.9500"]
    assert (before["followed"], before["watched"], before["reviews"]) == (followed, followed, 3)
    assert (before["aliases"], before["queued"]) == (2, 9)
    assert all(is_on_its_page for _, _, is_on_its_page, _ in before["offers"])

    site.link = lambda item, shelf: f"/item/{item.slug}?from={shelf}"
    site.items.append(newcomer := Storefront(size=7).items[-1])
    assert "done" in machine.run("crawl").stderr  # resumes the paused visit

    after = describe(machine)
    assert after["offers"][:-1] == before["offers"]
    assert after["offers"][-1][-1] == newcomer.name
    assert after["mpns"] == [*before["mpns"], "H-0007"]
    assert after["history"][site.items[1].name] == ["26.9500", "24.9500", "26.9500"]


def test_an_sqlite_database_of_the_first_release_upgrades(install):
    machine = install()
    machine.home.mkdir()
    path = machine.home / "db.sqlite3"
    path.write_bytes(lzma.decompress((SAVED / "db.sqlite3.xz").read_bytes()))
    with Storefront(size=6) as site:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            move_shop(database, site.origin)
        assert_upgrades(machine, site)


def test_a_postgresql_database_of_the_first_release_upgrades(install, postgres_url):
    import psycopg

    with Storefront(size=6) as site:
        with psycopg.connect(postgres_url) as database:
            database.execute(lzma.decompress((SAVED / "postgresql.sql.xz").read_bytes()))
            database.execute("SET search_path = public")
            move_shop(database, site.origin)
        assert_upgrades(install(DATABASE_URL=postgres_url), site)
