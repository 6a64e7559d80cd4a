"""Starting and stopping the site as its owner does."""

import stat

import pytest
import requests

from tests.support.ports import free_port


def test_the_site_is_safe_as_it_comes(install):
    machine = install()
    url = machine.start_site("web")
    home = requests.get(url)

    assert "default-src 'self'" in home.headers["Content-Security-Policy"]
    assert requests.get(url, headers={"Host": "other.example"}).status_code == 400
    assert "DEBUG" not in requests.get(f"{url}/no-such-page/").text
    assert stat.S_IMODE((machine.home / "secret-key").stat().st_mode) == 0o600
    assert requests.get(f"{url}/healthz").json()["worker"] == "down"
    port = url.rpartition(":")[2]
    assert "Cannot listen" in machine.run("serve", "--port", port, status=1).stderr


def test_the_documented_proxy_settings_pass_the_deployment_check(install):
    machine = install(COMPARATOR_URL="https://prices.example")

    assert "no issues" in machine.run("check", "--deploy", "--fail-level", "WARNING").stdout


@pytest.mark.parametrize(
    "call", [["nonsense"], ["help", "nonsense"], ["serve", "--port", "x"], ["scheduler"]]
)
def test_a_wrong_call_exits_with_2(install, call):
    assert "Traceback" not in install().run(*call, status=2).stderr


def test_a_database_that_is_down_is_named(install):
    machine = install(DATABASE_URL=f"postgres://127.0.0.1:{free_port()}/prices")

    assert "database is not available" in machine.run("export", "offers", status=1).stderr
