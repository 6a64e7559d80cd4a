"""Two workers that share nothing but PostgreSQL and Redis, and what can go wrong between them."""

import time

import psycopg
import pytest

from tests.end_to_end.samples import assert_offers_are_true, assert_report_is_true
from tests.support.installation import eventually

DELAY_S = 0.25


class Cluster:
    def __init__(self, install, database_url, broker_url, shops):
        self.database_url, self.shops = database_url, shops
        self.asked_at = [self._record_requests(shop) for shop in shops]
        shared = {
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": broker_url,
            "COMPARATOR_SECRET_KEY": "the same on every machine",
        }
        self.office, *self.machines = (install(**shared) for _ in range(3))

    def start(self):
        listed = self.office.log_path.with_name("shops.csv")
        listed.write_text("url,delay\n" + "".join(f"{s.url},{DELAY_S}\n" for s in self.shops))
        self.office.run("add", "shops", listed, "--allow-private")
        self.office.start("scheduler")
        self.workers = [machine.start("worker", "--threads", 8) for machine in self.machines]
        eventually(lambda: all(len(times) > 5 for times in self.asked_at), "the visits to begin")

    def ask(self, query):
        with psycopg.connect(self.database_url) as database:
            return database.execute(query).fetchall()

    def assert_finishes_whole_and_polite(self):
        unfinished = """SELECT 1 FROM visits_visit WHERE finished_at IS NULL
                        UNION SELECT 1 FROM catalogue_pendingoffer"""
        eventually(lambda: not self.ask(unfinished), "the visits to finish")

        assert self.ask("SELECT status FROM visits_visit") == [("done",)] * len(self.shops)
        assert_offers_are_true(self.office.table("export", "offers"), self.shops)
        assert_report_is_true(self.office.table("report", "cheapest"), self.shops)
        for times in self.asked_at:
            # Over ten gaps, as a busy machine notes some requests late. Two clients halve it.
            spans = (last - first for first, last in zip(times, times[10:], strict=False))
            assert min(spans) > 10 * DELAY_S * 0.7

    @staticmethod
    def _record_requests(shop):
        times, answer = [], shop.answer

        def recording(target):
            times.append(time.monotonic())
            return answer(target)

        shop.answer = recording
        return times


@pytest.fixture
def cluster(postgres_url, redis_server, install, shops):
    cluster = Cluster(install, postgres_url, redis_server.url, shops)
    cluster.start()
    return cluster


def test_a_shop_sees_one_polite_client_though_every_task_comes_twice(cluster):
    cluster.office.start("scheduler")

    cluster.assert_finishes_whole_and_polite()


def test_visits_outlive_a_restart_of_redis(cluster, redis_server):
    redis_server.stop()
    time.sleep(3)
    redis_server.start()

    cluster.assert_finishes_whole_and_polite()


def test_visits_outlive_dropped_database_connections(cluster):
    for _ in range(3):
        assert cluster.ask(
            """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
               WHERE datname = current_database() AND pid <> pg_backend_pid()"""
        )
        seen = sum(map(len, cluster.asked_at))
        eventually(lambda seen=seen: sum(map(len, cluster.asked_at)) > seen + 6, "more requests")

    cluster.assert_finishes_whole_and_polite()


def test_visits_outlive_workers_that_are_killed_mid_batch(cluster):
    for worker, machine in zip(cluster.workers, cluster.machines, strict=True):
        worker.kill()
        worker.wait()
        machine.start("worker", "--threads", 8)

    cluster.assert_finishes_whole_and_polite()
