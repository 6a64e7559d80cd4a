from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from comparator.operations.first_admin import setup_link
from comparator.operations.health import beat
from comparator.operations.models import Heartbeat

pytestmark = pytest.mark.django_db

ACCOUNT = {
    "username": "owner",
    "password1": "a long quiet kettle",
    "password2": "a long quiet kettle",
}


def test_the_setup_link_makes_one_admin_and_no_more(client):
    link = setup_link()

    assert client.post(link, ACCOUNT).url.endswith("/first-start/")
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert User.objects.get().is_superuser


def test_a_guessed_setup_link_makes_no_admin(client):
    assert client.post("/setup/guess/", ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_health_names_the_part_that_is_down(client, admin_client):
    for role in Heartbeat.Role:
        beat(role)
    assert client.get("/healthz").status_code == 200

    Heartbeat.objects.filter(role="scheduler").update(beat_at=timezone.now() - timedelta(minutes=1))
    answer = client.get("/healthz")

    assert answer.status_code == 503
    assert (answer.json()["scheduler"], answer.json()["worker"]) == ("down", "ok")
    assert admin_client.get("/admin/operations/heartbeat/").text.count(">Down<") == 1
