"""CPU time and memory of importing a feed, before matching: python -m benchmarks.feeds [ITEMS]"""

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


def main(items: int) -> None:
    django.setup()
    from comparator.core.database import migrate
    from comparator.imports.importing import import_file

    migrate()
    with tempfile.TemporaryFile() as file:
        file.write(b'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>')
        for number in range(items):
            file.write(ITEM.format(number, number % 500, "Boils water. " * 40).encode())
        file.write(b"</channel></rss>")
        file.seek(0)
        feed = file.read()
    before, start = peak_megabytes(), time.process_time()
    outcome = import_file(feed, "benchmark")
    print(f"{outcome.offers:,} offers, {len(feed) / 1e6:.0f} MB of XML")
    print(
        f"{time.process_time() - start:.1f} s, {peak_megabytes() - before:.0f} MB beside the file"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(COMPARATOR_HOME=home, DATABASE_URL="")
        main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
