"""Sending forms as a browser does, with the CSRF check on."""

from copy import deepcopy

from django.test import Client

from tests.comparator.zone.reading import tree


def new_browser(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def page_token(client):
    """The token of a page that the client has just opened."""
    return tree(client.get("/account/reset/")).xpath("//*[@name='csrfmiddlewaretoken']/@value")[0]


def form_fields(page, selector="//form[@method='post'][contains(@id, '_form')]"):
    """What the form would send untouched; by default, the admin's change form."""
    fields = {}
    for name, value in tree(page).xpath(selector)[0].form_values():
        fields.setdefault(name, []).append(value)
    return fields


def send_and_drop_answer(client, send):
    """What the first of two taps does: the browser never takes the answer's cookies."""
    cookies = deepcopy(client.cookies)
    answer = send()
    answer.cookies, client.cookies = deepcopy(answer.cookies), cookies
    return answer
