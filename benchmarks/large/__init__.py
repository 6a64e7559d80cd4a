"""Large invented catalogues, each in a database of its own that later runs reuse.

On SQLite they are files in COMPARATOR_HOME. With DATABASE_URL, they are made on that server.
"""

import os
import tempfile

import django

os.environ.setdefault("COMPARATOR_HOME", f"{tempfile.gettempdir()}/comparator-benchmarks")
django.setup()
