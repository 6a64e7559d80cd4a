"""A Redis of a test's own, which it can stop and start again."""

import shutil
import socket
import subprocess

import pytest

from tests.support.installation import eventually
from tests.support.ports import free_port


class RedisServer:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        eventually(self._listens, "Redis")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture
def redis_server():
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    server = RedisServer()
    server.start()
    yield server
    server.stop()
