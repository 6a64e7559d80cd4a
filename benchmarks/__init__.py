"""Speed and memory. Run one from the project's root, as `python -m benchmarks.NAME`."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "comparator.settings")
os.environ.setdefault("OMP_NUM_THREADS", "1")
