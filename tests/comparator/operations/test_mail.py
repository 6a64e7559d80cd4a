"""Mail through real SMTP servers that insist on encryption and a login."""

import runpy
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.contrib.auth.models import User

import comparator.settings
from tests.support.mail import Mailbox
from tests.support.ports import free_port

STATUS = "/admin/operations/heartbeat/"

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")


def check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"site", b"s3cret"), handled=False)


@pytest.fixture
def configure(settings, monkeypatch, certificates):
    """Takes the mail settings that the site would read from these variables."""

    def configure(**variables):
        usual = {"HOST": "127.0.0.1", "USER": "site", "PASSWORD": "s3cret"}
        for name, value in (usual | variables).items():
            monkeypatch.setenv(f"COMPARATOR_EMAIL_{name}", str(value))
        for name, value in runpy.run_path(comparator.settings.__file__).items():
            if name.startswith("EMAIL_"):
                setattr(settings, name, value)

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    monkeypatch.setenv("SSL_CERT_FILE", certificates.authority_file)
    return configure


@contextmanager
def mail_server(security, certificates):
    options = {
        "tls": {"ssl_context": certificates.server, "auth_require_tls": False},
        "starttls": {"tls_context": certificates.server, "require_starttls": True},
        "none": {},
    }[security]
    box = Mailbox(free_port())
    server = Controller(
        box, "127.0.0.1", box.port, authenticator=check_login, auth_required=True, **options
    )
    server.start()
    try:
        yield box
    finally:
        server.stop()


def send_test_mail(client):
    page = client.post(f"{STATUS}test-mail/", {"address": "kim@example.org"}, follow=True)
    return " ".join(map(str, page.context["messages"]))


@pytest.mark.parametrize(("security", "chosen"), [("starttls", ""), ("tls", "TLS")])
def test_mail_goes_out_encrypted_with_a_login(
    admin_client, configure, certificates, security, chosen
):
    with mail_server(security, certificates) as box:
        configure(PORT=box.port, SECURITY=chosen)
        assert "accepted" in send_test_mail(admin_client)
        admin_client.post("/account/confirm/")

    assert [message["To"] for message in box.messages] == ["kim@example.org", "admin@example.com"]


def test_port_465_means_tls(configure, settings):
    configure(PORT=465)

    assert (settings.EMAIL_USE_SSL, settings.EMAIL_USE_TLS) == (True, False)


@pytest.mark.parametrize(
    ("security", "mistake", "cause"),
    [
        ("starttls", {"PASSWORD": "wrong"}, "refused the user name or password"),
        ("starttls", {"PASSWORD": "sécret"}, "ASCII"),
        ("starttls", {"USER": "", "SECURITY": "starttls"}, "Authentication required"),
        ("starttls", {"SECURITY": "tls"}, "COMPARATOR_EMAIL_SECURITY"),
        ("none", {}, "COMPARATOR_EMAIL_SECURITY"),
    ],
)
def test_a_mistake_is_named(admin_client, configure, certificates, security, mistake, cause):
    with mail_server(security, certificates) as box:
        configure(PORT=box.port, **mistake)

        assert cause in send_test_mail(admin_client)
        assert not box.messages


def test_a_server_that_is_not_trusted_or_not_there_is_named(
    admin_client, configure, certificates, monkeypatch
):
    monkeypatch.delenv("SSL_CERT_FILE")
    with mail_server("starttls", certificates) as box:
        configure(PORT=box.port)
        assert "certificate" in send_test_mail(admin_client)

    assert "cannot be reached" in send_test_mail(admin_client)


def test_only_an_admin_sends_a_test_mail_and_only_to_an_address(admin_client, client, mailbox):
    client.force_login(User.objects.create(username="clerk", is_staff=True))

    assert client.post(f"{STATUS}test-mail/", {"address": "kim@example.org"}).status_code == 403
    assert "valid" in admin_client.post(f"{STATUS}test-mail/", {"address": "k"}, follow=True).text
    assert not mailbox.messages
