"""Fingerprinted, compressed copies of the static files."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command

UNUSED = ["redoc", "rest_framework", "*-es-bundle*"]


def collect_assets() -> None:
    """Takes seconds, so it is skipped while no source file has changed."""
    stamp, state = settings.HOME / "static.stamp", _state_of_sources()
    is_built = (settings.STATIC_ROOT / "staticfiles.json").exists()
    if not (is_built and stamp.exists() and stamp.read_text() == state):
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=UNUSED)
        stamp.write_text(state)


def _state_of_sources() -> str:
    sources = sorted(
        Path(storage.path(name)) for finder in get_finders() for name, storage in finder.list([])
    )
    listing = [(str(path), path.stat().st_mtime_ns) for path in sources]
    return hashlib.sha256(repr(listing).encode()).hexdigest()
