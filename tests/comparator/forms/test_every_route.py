"""Every route that takes a POST, sent twice by a double tap and again from another tab."""

import re
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core import mail
from django.core.cache import caches
from django.db import connection, transaction
from django.test import Client
from django.urls import NoReverseMatch, resolve, reverse
from rest_framework.authtoken.models import Token

from tests.comparator.forms.posts import ONLY_SHOWS, Post, fill_site, posts
from tests.comparator.forms.sending import (
    form_fields,
    new_browser,
    page_token,
    send_and_drop_answer,
)
from tests.comparator.test_access import every_path
from tests.comparator.visits.storefront import Storefront
from tests.comparator.zone.reading import tree

BOOKKEEPING = {"operations_submission", "django_session", "django_admin_log", "analysis_change"}

pytestmark = pytest.mark.django_db(transaction=True, reset_sequences=True)


@contextmanager
def rolled_back():
    caches["counters"].clear()
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def stored_rows():
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    rows = {}
    with connection.cursor() as cursor:
        for table in tables.intersection(connection.introspection.table_names()):
            cursor.execute(f"SELECT * FROM {table} ORDER BY 1")
            rows[table] = cursor.fetchall()
    return rows


def route_of(path):
    return resolve(urlsplit(path).path).route


def signed_in_admin():
    client = Client(headers={"Authorization": f"Token {Token.objects.get().key}"})
    client.force_login(User.objects.get(pk=1), "django.contrib.auth.backends.ModelBackend")
    return client


def usual_admin_posts():
    """Each model's list actions, and its last row's change and delete forms."""
    client = signed_in_admin()
    for model in filter(admin.site.is_registered, apps.get_models()):
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        if (row := model.objects.order_by("pk").last()) is None:
            continue
        try:
            change, delete = (reverse(f"{name}_{a}", args=[row.pk]) for a in ("change", "delete"))
        except NoReverseMatch:
            continue
        listing = client.get(path := reverse(f"{name}_changelist"), follow=True)
        for action in tree(listing).xpath("//select[@name='action']/option/@value"):
            yield Post(path, {"action": action, "_selected_action": row.pk, "post": 1}, status=None)
        if tree(listing).xpath("//*[@name='form-TOTAL_FORMS']"):
            fields = form_fields(listing, "//form[@id='changelist-form']")
            yield Post(path, {**fields, "_save": ""})
        page = client.get(change)
        has_form = tree(page).xpath("//*[@name='_save']")
        yield Post(change, form_fields(page)) if has_form else Post(change, status=None)
        yield Post(delete, {"post": "yes"}, status=None)


def uncovered_routes(covered):
    for path in every_path():
        path = path.replace("\\", "")
        if route_of(path) in covered or any(re.fullmatch(shown, path) for shown in ONLY_SHOWS):
            continue
        with rolled_back():
            client = signed_in_admin()
            if client.post(path).status_code not in (403, 405) and not only_lists(client, path):
                yield f"{path} takes a POST: add it to tests/comparator/forms/posts.py"


def only_lists(client, path):
    """Whether it is a list in the admin with no form of its own."""
    if not re.fullmatch(r"/admin/\w+/\w+/", path):
        return False
    page = client.get(path)
    own_buttons = "//form[@method='post'][not(@action)]//button[not(@formaction)]"
    return page.status_code == 302 or not tree(page).xpath(own_buttons)


def send(client, post, token):
    fields = post.fields | {"csrfmiddlewaretoken": token}
    uploads = [value for value in fields.values() if hasattr(value, "seek")]
    for upload in uploads:
        upload.seek(0)
    if not post.path.startswith("/api/"):
        return client.post(post.path, fields)
    encoding = {} if uploads else {"content_type": "application/json"}
    headers = {"Authorization": f"Token {Token.objects.get().key}"}
    return client.post(post.path, post.fields, headers=headers, **encoding)


def check_twice(post):
    client = new_browser(None if post.is_visitor else User.objects.get(pk=1))
    if post.prepare:
        post.prepare(client)
    token, other_tabs_token = page_token(client), page_token(client)

    first = send_and_drop_answer(client, lambda: send(client, post, token))
    assert first.status_code == post.status or (not post.status and first.status_code < 500)
    said = list(messages.get_messages(first.wsgi_request))
    if post.status == 302:
        assert not [str(message) for message in said if message.level == messages.ERROR]
    after_first, mails = stored_rows(), len(mail.outbox)

    if not post.path.startswith("/api/"):
        second = send_and_drop_answer(client, lambda: send(client, post, token))
        assert second.status_code == first.status_code
        assert second.get("Location") == first.get("Location")
        assert second.cookies.keys() == first.cookies.keys()
        assert [table for table, rows in stored_rows().items() if rows != after_first[table]] == []
        assert len(mail.outbox) == mails

    assert send(client, post, other_tabs_token).status_code < 500
    grown = {table for table, rows in stored_rows().items() if len(rows) > len(after_first[table])}
    assert grown - BOOKKEEPING <= set(post.adds)


def test_every_post_route_is_listed_and_does_no_harm_twice(monkeypatch):
    # A refusal inside a view's own transaction must not spoil the one that we roll back.
    monkeypatch.setattr(
        transaction.Atomic, "savepoint", property(lambda _: True, lambda *_: None), raising=False
    )
    with Storefront(size=6) as storefront:
        fill_site(storefront)
        every_post = [*posts(), *usual_admin_posts()]
        failures = list(uncovered_routes({route_of(post.path) for post in every_post}))
        for post in every_post:
            with rolled_back():
                try:
                    check_twice(post)
                except Exception as error:  # so that one run names every route at fault
                    failures.append(f"{post.path} {post.fields.get('action', '')}: {error!r}")

    assert not failures, "\n".join(failures)
