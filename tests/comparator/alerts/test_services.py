"""Alerts and reports against real services that refuse, and what the shopper reads of it."""

import json
import re
from decimal import Decimal

import pytest
from django.utils import timezone

from comparator.alerts.delivering import deliver_due
from comparator.alerts.models import Channel, ConfirmedAddress, Delivery
from comparator.alerts.watching import watch_product
from comparator.reports.mailing import mail_due_reports
from comparator.reports.models import SavedReport
from tests.comparator.zone.reading import text
from tests.factories import make_offer, make_product
from tests.support.server import Answer, Site
from tests.support.tls import add_tls


@pytest.fixture
def kettle(admin_user):
    ConfirmedAddress.objects.create(user=admin_user, address=admin_user.email)
    return make_offer(make_product("Kettle")).product


def test_a_channel_over_tls_with_a_login_gets_the_alert_once_it_is_up(
    admin_client, admin_user, kettle, certificates, monkeypatch
):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", certificates.authority_file)
    with Site({"/hook": Answer(status=503)}) as service:
        add_tls(service._server, certificates)
        url = service.origin.replace("http://", "jsons://site:s3cret@") + "/hook"
        admin_client.post("/admin/alerts/channel/add/", {"name": "Hook", "url": url})
        watch_product(admin_user, kettle, target_price=Decimal(50), channels=Channel.objects.all())
        deliver_due()
        assert "Hook did not accept" in text(admin_client.get("/account/"))

        service.pages["/hook"] = Answer("{}")
        Delivery.objects.update(due_at=timezone.now())
        deliver_due()
        deliver_due()

    _refused, sent = service.requests
    assert sent.is_secure and sent.headers["Authorization"] == "Basic c2l0ZTpzM2NyZXQ="
    assert json.loads(sent.body)["title"] == "Target price reached: Kettle"


def test_a_shopper_never_reads_the_mail_servers_own_words(
    admin_client, admin_user, kettle, mailbox, caplog
):
    mailbox.is_refusing = True
    watch_product(admin_user, kettle, target_price=Decimal(50))
    SavedReport.objects.create(user=admin_user, name="cheapest", format="csv", every_days=1)

    deliver_due()
    mail_due_reports()

    for path in ("/account/", "/reports/"):
        page = text(admin_client.get(path))
        assert re.search("did not accept|could not be sent", page) and "451" not in page
    assert "451" in caplog.text
