"""What the settings need of the machine: data folder, secret key, broker and extras."""

import os
import secrets
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("COMPARATOR_HOME") or user_data_path("trinity-comparator"))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"Cannot use {folder} as the data folder: {error.strerror}. Set COMPARATOR_HOME.")
    return folder


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linking a finished file in means that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def broker_address(url: str) -> str:
    if "://" not in url:  # Celery would take it for a RabbitMQ host, and try that forever
        raise ValueError(url)
    return url


def require_cluster_extra(variable: str, module: str) -> None:
    if find_spec(module) is None:
        sys.exit(
            f"{variable} needs the `cluster` extra. In a checkout, install it with:\n"
            f'  {sys.executable} -m pip install -e ".[cluster]"'
        )
