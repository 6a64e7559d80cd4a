"""The real settings, in a data folder that goes away with the test run."""

import atexit
import gc
import os
import shutil
import tempfile

os.environ["COMPARATOR_HOME"] = tempfile.mkdtemp(prefix="comparator-tests-")
os.environ["COMPARATOR_RATES_URL"] = ""
os.environ["OMP_NUM_THREADS"] = "1"
gc.set_threshold(50_000, 20, 100)  # as the commands do
atexit.register(shutil.rmtree, os.environ["COMPARATOR_HOME"], ignore_errors=True)

from comparator.settings import *  # noqa: E402, F403

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # noqa: F405
    # A file, as in real use, so that threads and child processes see one database.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # noqa: F405
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
CACHES["counters"]["BACKEND"] = CACHES["default"]["BACKEND"]  # noqa: F405
STORAGES["staticfiles"] = {  # noqa: F405
    "BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"
}
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
