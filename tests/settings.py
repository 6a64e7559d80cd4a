"""The real settings, in a data folder that goes away with the test run."""

import atexit
import os
import shutil
import tempfile

os.environ["COMPARATOR_HOME"] = tempfile.mkdtemp(prefix="comparator-tests-")
atexit.register(shutil.rmtree, os.environ["COMPARATOR_HOME"], ignore_errors=True)

from comparator.settings import *  # noqa: E402, F403
