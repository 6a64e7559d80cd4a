import random

import pytest

from tests.comparator.zone.reading import text

pytestmark = pytest.mark.django_db


def browse(client, market):
    client.get(market.kettle.get_absolute_url())
    client.get("/search/?q=Toaster")
    return text(client.get("/for-you/"))


def test_a_shopper_sees_suggestions_and_what_they_were_learned_from(client, market):
    page = browse(client, market)

    assert "Brisa T5 toaster You searched for “toaster”" in page
    assert "Norvik K-200 kettle" in page.partition("Products that you viewed")[2]
    assert "You searched for" not in text(client.get("/"))
    assert "You searched for" in client.get("/for-you/shelf/").text


def test_clearing_forgets_and_turning_off_stops_learning(client, market):
    browse(client, market)
    assert "No suggestions yet" in text(client.post("/for-you/", {"action": "clear"}, follow=True))

    client.post("/for-you/", {"action": "off"})
    client.post("/for-you/", {"action": "clear"})
    assert "kettle" not in browse(client, market)

    client.post("/for-you/", {"action": "on"})
    assert "kettle" in browse(client, market)


def test_the_cookie_stays_within_what_browsers_keep(client):
    chance = random.Random(1)
    for _ in range(10):
        query = "".join(chr(chance.randint(0x20000, 0x2A000)) for _ in range(60))
        client.get("/search/", {"q": query})

    assert 0 < len(client.cookies["history"].output()) < 4000
