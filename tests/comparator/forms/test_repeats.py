import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import requests
from django.contrib.auth.models import User
from django.db import OperationalError
from django.utils import timezone

from comparator.alerts.forms import SignUpForm
from comparator.catalogue.models import ProblemReport
from comparator.operations import submissions
from comparator.operations.models import Submission
from tests.comparator.forms.sending import new_browser, page_token
from tests.factories import make_offer, make_product

PASSWORD = "a long password"
SIGN_UP = {"email": "kim@example.org", "password1": PASSWORD, "password2": PASSWORD}

pytestmark = pytest.mark.django_db


@pytest.fixture
def report():
    """Sends a problem report, by default always from one page of one browser."""
    offer, client = make_offer(make_product()), new_browser()
    token = page_token(client)

    def send(message="", token=token):
        fields = {"offer": offer.pk, "kind": "price", "message": message}
        path = f"/products/{offer.product_id}/report/"
        return client.post(path, fields | {"csrfmiddlewaretoken": token})

    send.client = client
    return send


def test_a_form_counts_again_after_another_or_after_a_minute(report):
    for message in ("a", "a", "b", "a"):
        report(message)
    Submission.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    report("a")

    assert [row.message for row in ProblemReport.objects.order_by("pk")] == ["a", "b", "a", "a"]
    assert Submission.objects.count() == 1


def test_a_script_that_sends_its_cookie_as_the_token_is_obeyed_each_time(report):
    for _ in range(2):
        report(token=report.client.cookies["csrftoken"].value)

    assert ProblemReport.objects.count() == 2


def test_a_repeat_is_told_when_the_first_takes_too_long(report, monkeypatch):
    report()
    Submission.objects.update(location="")
    monkeypatch.setattr(submissions, "LONGEST_WAIT_S", 0.2)

    assert "We have that form already" in report().text
    assert ProblemReport.objects.count() == 1


def test_a_database_that_cannot_write_is_an_outage(report, monkeypatch):
    def fail(*arguments, **options):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(Submission, "save", fail)

    assert report().status_code == 503


def test_a_sign_up_is_repeated_only_for_the_browser_that_sent_it():
    own, other = new_browser(), new_browser()
    fields = SIGN_UP | {"csrfmiddlewaretoken": page_token(own)}
    page_token(other)
    own.post("/account/signup/", fields)

    assert own.post("/account/signup/", fields).url == "/account/"  # with its new cookies
    refused = other.post("/account/signup/", fields)
    assert refused.status_code == 403 and "sessionid" not in refused.cookies
    assert PASSWORD not in str(Submission.objects.values().get())


@pytest.mark.django_db(transaction=True)
def test_two_browsers_that_take_one_address_at_once_get_one_account(live_server, monkeypatch):
    both_checked, save = threading.Barrier(2, timeout=60), SignUpForm.save
    monkeypatch.setattr(SignUpForm, "save", lambda form: (both_checked.wait(), save(form))[1])

    def sign_up(_):
        session, url = requests.Session(), f"{live_server}/account/signup/"
        token = session.get(url).cookies["csrftoken"]
        return session.post(url, SIGN_UP | {"csrfmiddlewaretoken": token})

    with ThreadPoolExecutor() as browsers:
        answers = list(browsers.map(sign_up, range(2)))

    assert sorted("address already" in answer.text for answer in answers) == [False, True]
    assert User.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_double_tap_on_create_account_signs_in_once(tab, live_server, mailbox, monkeypatch):
    second_has_come, key, save = threading.Event(), submissions._key, SignUpForm.save
    arrivals = []

    def count_arrival(request):
        arrivals.append(request)
        if len(arrivals) == 2:
            second_has_come.set()
        return key(request)

    monkeypatch.setattr(submissions, "_key", count_arrival)
    monkeypatch.setattr(SignUpForm, "save", lambda form: second_has_come.wait(60) and save(form))
    tab.goto(f"{live_server}/account/signup/")
    for name, value in SIGN_UP.items():
        tab.fill(f"[name={name}]", value)

    tab.get_by_role("button", name="Create account").evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 1000); }"
    )

    tab.get_by_text("We sent a confirmation link").wait_for(timeout=90_000)
    assert tab.get_by_role("button", name="Sign out").is_visible()
    assert (len(arrivals), User.objects.count(), len(mailbox.messages)) == (2, 1, 1)
