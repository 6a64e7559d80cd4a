"""The cost of importing a feed, and of importing it again: python -m benchmarks.feeds [ITEMS]"""

import os
import resource
import sys
import tempfile
import time

import django

ITEM = (
    "<item><g:id>{0}</g:id><title>Norvik K{0} kettle</title><g:price>{1}.99 EUR</g:price>"
    "<link>https://norvik.example/{0}</link><description>{2}</description></item>\n"
)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write_feed(items: int) -> bytes:
    with tempfile.TemporaryFile() as file:
        file.write(b'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>')
        for number in range(items):
            file.write(ITEM.format(number, number % 500, "Boils water. " * 40).encode())
        file.write(b"</channel></rss>")
        file.seek(0)
        return file.read()


def main(items: int) -> None:
    django.setup()
    from django.db import connection

    from comparator.catalogue.settling import settle
    from comparator.core.database import migrate
    from comparator.imports.models import FileImport
    from comparator.imports.running import import_offers

    migrate()
    feed = write_feed(items)
    print(f"{items:,} offers, {len(feed) / 1e6:.0f} MB of XML")
    transactions = [0.0]

    def time_transactions(execute, sql, *arguments):
        if sql.startswith("BEGIN"):
            began = time.process_time()
            connection.run_on_commit.append(
                (set(), lambda: transactions.append(time.process_time() - began), False)
            )
        return execute(sql, *arguments)

    before = peak_megabytes()
    for label in ("new", "unchanged"):
        start = time.process_time()
        with connection.execute_wrapper(time_transactions):
            import_offers(FileImport.objects.create(file_name="benchmark"), feed)
        stored, memory = time.process_time(), peak_megabytes() - before
        settle()
        print(
            f"{label}: {stored - start:.1f} s, and {time.process_time() - stored:.1f} s matching;"
            f" longest transaction {max(transactions):.2f} s; {memory:.0f} MB beside the file"
        )
        del transactions[1:]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(COMPARATOR_HOME=home, DATABASE_URL="")
        main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
