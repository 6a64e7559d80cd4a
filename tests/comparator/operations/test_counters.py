from datetime import timedelta

import pytest
import redis
from django.core.cache import caches

from comparator.core.throttling import is_over_limit
from comparator.operations.counters import SharedCounters


@pytest.fixture
def attempt(redis_server, settings, rf):
    shared = {"BACKEND": "comparator.operations.counters.SharedCounters"}
    settings.CACHES = settings.CACHES | {"counters": shared | {"LOCATION": redis_server.url}}
    return lambda: is_over_limit(rf.get("/"), "test", 2, timedelta(hours=1))


def test_a_limit_holds_in_a_process_that_saw_no_earlier_attempt(attempt):
    assert [attempt(), attempt()] == [False, False]

    caches["counters"].clear()  # all that this process remembers

    assert attempt()


def test_a_limit_holds_while_redis_is_down(attempt, redis_server):
    redis_server.stop()

    assert [attempt(), attempt(), attempt()] == [False, False, True]


def test_a_count_that_expires_as_it_is_raised_does_not_last_forever(
    attempt, redis_server, monkeypatch
):
    monkeypatch.setattr(redis.Redis, "exists", lambda server, key: server.delete(key))

    attempt()

    server = redis.from_url(redis_server.url)
    assert [0 < server.ttl(key) <= 3600 for key in server.scan_iter()] == [True]


def test_the_apis_request_times_are_shared(redis_server):
    one, other = (SharedCounters(redis_server.url, {}) for _ in range(2))

    one.set("visitor", [1.5], 60)
    one.clear()

    assert other.get("visitor", []) == [1.5]
