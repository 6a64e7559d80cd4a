import requests

from comparator.alerts.views.accounts import POSTS_PER_HOUR
from tests.comparator.zone.reading import tree
from tests.support.installation import eventually
from tests.support.ports import free_port
from tests.support.proxy import tls_proxy

PASSWORD = "a long password"


def send_form(session, url, fields, **headers):
    form = tree(session.get(url)).xpath("//form[@method='post']")[0]
    fields = dict(form.form_values()) | fields
    return session.post(url, fields, headers={"Referer": url, **headers})


def assert_signs_in(session, origin):
    account = {"email": "kim@example.org", "password1": PASSWORD, "password2": PASSWORD}
    send_form(session, f"{origin}/account/signup/", account)
    session.cookies.clear()
    sign_in = session.get(f"{origin}/account/".replace("https:", "http:")).url
    assert sign_in == f"{origin}/account/login/?next=/account/"

    page = send_form(session, sign_in, {"username": account["email"], "password": PASSWORD})

    assert page.url == f"{origin}/account/" and "Sign out" in page.text
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert {c.name for c in session.cookies if c.secure} >= {"sessionid", "csrftoken"}


def assert_each_visitor_has_a_limit(session, origin):
    def status(hops):
        """`hops` is what the outer of the two proxies passes on."""
        headers = {"X-Forwarded-For": hops}
        return send_form(session, f"{origin}/account/reset/", {}, **headers).status_code

    assert {status("::ffff:192.0.2.1") for _ in range(POSTS_PER_HOUR)} == {200}
    for same in ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:c000:201", "192.0.2.9, 192.0.2.1"):
        assert status(same) == 429, same
    for other in ("::ffff:192.0.2.2", "192.0.2.3", "2001:db8::1"):
        assert status(other) == 200, other


def test_a_site_behind_proxies_signs_in_and_tells_visitors_apart(install, certificates, mailbox):
    port = free_port()
    with tls_proxy(port, certificates) as origin, requests.Session() as session:
        session.trust_env, session.verify = False, certificates.authority_file
        mail = {"COMPARATOR_EMAIL_HOST": "127.0.0.1", "COMPARATOR_EMAIL_PORT": str(mailbox.port)}
        machine = install(COMPARATOR_URL=origin, COMPARATOR_PROXIES="2", **mail)
        machine.start("web", "--port", port)
        eventually(lambda: "The site is at" in machine.log, "the site")

        assert_signs_in(session, origin)
        assert mailbox.last_link("confirm").startswith(origin)
        assert_each_visitor_has_a_limit(session, origin)
