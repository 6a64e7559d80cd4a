import gzip
import json
import math
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest

from comparator.demo.server import sample_shops
from tests.end_to_end.samples import assert_offers_are_true
from tests.support.installation import Installation

FIRST_RELEASE = Path(__file__).with_name("first_release") / "backup.jsonl.gz"
LOCAL = ("--delay", 0, "--allow-private")


def contents(backup):
    with gzip.open(backup, "rt") as lines:
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def shops():
    with sample_shops(season_s=math.inf) as served:
        yield served


@pytest.fixture(scope="module")
def crawled_home(shops, tmp_path_factory):
    machine = Installation(tmp_path_factory.mktemp("crawled") / "machine")
    machine.run("crawl", shops[0].url, *LOCAL)
    machine.run("backup", machine.home / "backup.gz")
    return machine.home


@pytest.fixture
def original(install, crawled_home):
    machine = install()
    shutil.copytree(crawled_home, machine.home)
    machine.backup = machine.home / "backup.gz"
    return machine


def assert_restores_whole(original, copy, shops):
    copy.run("restore", original.backup)
    copy.run("backup", copy.home / "again.gz")

    assert contents(copy.home / "again.gz") == contents(original.backup)
    copy.run("crawl", shops[1].url, *LOCAL)
    assert_offers_are_true(copy.table("export", "offers"), shops[:2])
    assert copy.table("report", "cheapest", "--search", "kettle")


def test_a_backup_restores_whole_and_the_copy_works_on(original, install, shops):
    assert_restores_whole(original, install(), shops)


def test_a_backup_moves_a_site_from_sqlite_to_postgresql(postgres_url, original, install, shops):
    assert_restores_whole(original, install(DATABASE_URL=postgres_url), shops)


def test_a_careless_or_damaged_restore_loses_nothing(original, shops):
    cut = original.home / "cut.gz"
    cut.write_bytes(original.backup.read_bytes()[:-200])

    assert "--replace" in original.run("restore", original.backup, status=1).stderr
    assert "not a whole backup" in original.run("restore", cut, "--replace", status=1).stderr
    assert_offers_are_true(original.table("export", "offers"), shops[:1])


def test_a_damaged_file_leaves_a_new_database_new(original, install):
    cut, copy = original.home / "cut.gz", install()
    cut.write_bytes(original.backup.read_bytes()[:-200])

    assert "not a whole backup" in copy.run("restore", cut, status=1).stderr
    assert "Restored" in copy.run("restore", original.backup).stderr


def test_an_empty_data_folder_is_not_backed_up_over_a_good_file(install, tmp_path):
    (good := tmp_path / "good.gz").write_text("good")

    refusal = install().run("backup", good, status=1).stderr

    assert refusal.startswith("There is nothing to back up")
    assert good.read_text() == "good"


@pytest.mark.parametrize(
    "database", ["sqlite", pytest.param("postgres", marks=pytest.mark.database)]
)
def test_a_killed_restore_can_be_run_again(install, request, tmp_path, database):
    """The backup is of the first release, and comes through a pipe that stalls half-way."""
    settings = (
        {"DATABASE_URL": request.getfixturevalue("postgres_url")} if database != "sqlite" else {}
    )
    machine, pipe = install(**settings), tmp_path / "pipe"
    os.mkfifo(pipe)
    header = gzip.decompress(FIRST_RELEASE.read_bytes()).splitlines(keepends=True)[0]
    filler = json.dumps({"model": "auth.group", "columns": ["id"], "rows": []}).encode() + b"\n"
    restore = machine.start("restore", pipe)
    with pipe.open("wb", buffering=0) as stream:
        # More than a pipe holds, so the write returns only once tables are being filled.
        stream.write(gzip.compress(header + (b" " * 50_000 + filler) * 20, compresslevel=0))
        restore.kill()
        assert restore.wait() == -signal.SIGKILL

    machine.run("restore", FIRST_RELEASE)

    assert len(machine.table("export", "offers")) == 6


def test_a_full_disk_is_named_and_the_data_stays_whole(original, shops):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    failed = original.run("crawl", shops[1].url, *LOCAL, status=1, preexec_fn=fill_disk)

    assert "disk full" in failed.stderr
    assert "Traceback" not in failed.stderr
    original.run("crawl", shops[1].url)
    assert_offers_are_true(original.table("export", "offers"), shops[:2])
