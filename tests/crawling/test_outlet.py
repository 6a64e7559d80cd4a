import shutil
import ssl
import subprocess

import pytest

from crawling.failures import Cause, FetchError
from crawling.fetcher import Fetcher
from crawling.outlet import Outlet
from crawling.passwords import hide_passwords
from tests.support.server import Site


@pytest.fixture
def proxy(monkeypatch):
    with Site(fallback="by proxy") as served:
        monkeypatch.setenv("COMPARATOR_PROXY", served.origin.replace("//", "//me:pw@"))
        yield served


def test_requests_leave_by_the_proxy_unless_their_host_is_excepted(proxy, monkeypatch):
    with Site({"/": "direct"}) as site:
        with Fetcher(site.url) as fetcher:
            assert fetcher.fetch(site.url).body == b"by proxy"
        monkeypatch.setenv("COMPARATOR_NO_PROXY", "shop.example, 127.0.0.1")
        with Fetcher(site.url) as fetcher:
            assert fetcher.fetch(site.url).body == b"direct"

    assert proxy.targets == [site.url]
    assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic bWU6cHc="


def test_a_proxy_is_not_asked_for_a_private_address(proxy):
    with Site() as site, Fetcher() as fetcher, pytest.raises(FetchError) as refusal:
        fetcher.fetch(site.url)

    assert (refusal.value.cause, proxy.targets) == (Cause.PRIVATE, [])


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_ca_bundle_makes_its_certificates_trusted(tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    site = Site({"/": "trusted"})
    site._server.socket = tls.wrap_socket(site._server.socket, server_side=True)
    url = site.url.replace("http:", "https:")

    with site:
        with Fetcher(url) as fetcher, pytest.raises(FetchError, match="no valid certificate"):
            fetcher.fetch(url)
        monkeypatch.setenv("COMPARATOR_CA_BUNDLE", str(certificate))
        with Fetcher(url) as fetcher:
            assert fetcher.fetch(url).body == b"trusted"


def test_a_mistyped_proxy_is_named_without_its_password(monkeypatch):
    monkeypatch.setenv("COMPARATOR_PROXY", "me:s3cret@proxy")

    with pytest.raises(ValueError, match="COMPARATOR_PROXY must") as error:
        Outlet.from_environment()

    assert "s3cret" not in str(error.value)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("https://me:p@ss@a.example/f failed.", "https://me:***@a.example/f failed."),
        ("https://t0ken@a.example/", "https://***@a.example/"),
        ("https://a.example/?id=1&api_key=k.1&x=2", "https://a.example/?id=1&api_key=***&x=2"),
        ("https://a.example/apikey/k1/fid/7", "https://a.example/apikey/***/fid/7"),
        ("https://a.example:8000/f?to=me@b.example", "https://a.example:8000/f?to=me@b.example"),
    ],
)
def test_passwords_and_keys_are_hidden(text, shown):
    assert hide_passwords(text) == shown
