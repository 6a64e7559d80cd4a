"""The product as its owner runs it: real processes, with a data folder of their own."""

import csv
import io
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from tests.support.ports import free_port

MANAGE = Path(__file__).parents[2] / "manage.py"
INSTALLED = os.environ.get("COMPARATOR_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, MANAGE]
PATIENCE_S = 240


def eventually(look, what):
    """The first true value that `look` gives."""
    give_up_at = time.monotonic() + PATIENCE_S
    while time.monotonic() < give_up_at:
        with suppress(requests.ConnectionError):
            if found := look():
                return found
        time.sleep(0.5)
    pytest.fail(f"Waited in vain for {what}.")


class Installation:
    def __init__(self, folder, **settings):
        folder.mkdir()
        self.home, self.log_path, self.processes = folder / "home", folder / "log", []
        unset = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE")
        self.env = {name: value for name, value in os.environ.items() if name not in unset}
        self.env |= {"COMPARATOR_HOME": str(self.home), **settings}
        self.log_path.touch()

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            env=self.env,
            cwd=self.home.parent,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_S,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def table(self, *arguments):
        printed = self.run(*arguments).stdout.removeprefix("\ufeff")
        return list(csv.DictReader(io.StringIO(printed)))

    def start(self, *arguments):
        with self.log_path.open("a") as log:
            command = [*COMMAND, *map(str, arguments)]
            process = subprocess.Popen(
                command, env=self.env, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def start_site(self, command="serve"):
        """Returns the site's address once it answers."""
        port = free_port()
        self.start(command, "--port", port)
        url = f"http://127.0.0.1:{port}"
        eventually(lambda: "The site is at" in self.log and requests.get(url).ok, "the site")
        return url

    @property
    def log(self):
        return self.log_path.read_text()

    def close(self):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        print(self.log)  # shown when the test fails


@pytest.fixture
def install(tmp_path):
    made = []

    def make(**settings):
        made.append(
            Installation(tmp_path / f"machine{len(made)}", TMPDIR=str(tmp_path), **settings)
        )
        return made[-1]

    yield make
    for installation in made:
        installation.close()


@contextmanager
def new_database(beside):
    """The address of an empty PostgreSQL database, on the server of this one."""
    import psycopg

    server, name = urlsplit(beside), f"test_{uuid.uuid4().hex}"
    with psycopg.connect(beside, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield f"postgres://{server.netloc}/{name}?{server.query}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    """A new database beside the one that DATABASE_URL names."""
    if not os.environ.get("DATABASE_URL", "").startswith("postgres"):
        pytest.skip("DATABASE_URL names no PostgreSQL server")
    with new_database(os.environ["DATABASE_URL"]) as url:
        yield url
