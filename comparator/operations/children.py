"""Running another of our commands as a child process."""

import logging
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

RESTART_AFTER_S = 5

logger = logging.getLogger(__name__)


def own_command(*arguments: object) -> list[str]:
    return [sys.executable, sys.argv[0], *map(str, arguments)]


def treat_termination_as_interrupt() -> None:
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop_signal, signal.default_int_handler)


@contextmanager
def supervised_worker() -> Iterator[None]:
    """A worker with a scheduler, started again whenever it dies."""
    command = own_command("worker", "--with-scheduler", "--stop-with-parent")
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
                while worker.poll() is None and not stopping.wait(0.5):
                    pass
                worker.terminate()
            if not stopping.wait(RESTART_AFTER_S):
                logger.error("The worker ended with status %s. Restarting it.", worker.returncode)

    supervisor = threading.Thread(target=supervise, name="supervisor")
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
