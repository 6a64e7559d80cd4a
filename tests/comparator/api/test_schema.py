"""The schema against the running API, and the examples in the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command
from rest_framework.authtoken.models import Token
from rest_framework.settings import api_settings

from comparator.alerts.watching import watch_product

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)

pytestmark = pytest.mark.django_db(transaction=True, reset_sequences=True)


def test_the_schema_is_valid_openapi(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")

    assert "/api/v1/products/{id}/" in (tmp_path / "schema.yml").read_text()


def test_schemathesis_finds_no_crash_and_no_mismatch(
    live_server, market, admin_user, tmp_path, monkeypatch
):
    monkeypatch.setitem(api_settings.DEFAULT_THROTTLE_RATES, "user", "100000/min")
    watch_product(admin_user, market.kettle, target_price=100)
    token = Token.objects.create(user=admin_user)
    options = {
        "--header": f"Authorization: Token {token.key}",
        "--checks": CHECKS,
        "--phases": "fuzzing",
        "--max-examples": os.environ.get("API_EXAMPLES", "12"),
        "--seed": "1",
        "--generation-database": "none",
        "--suppress-health-check": "all",
        "--exclude-operation-id": "token_destroy",  # it would end the run's own access
    }
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{live_server}/api/v1/schema/",
    ]

    done = subprocess.run(
        [*command, *(f"{name}={value}" for name, value in options.items())],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout[-8000:]


def test_every_route_answers_options(staff, market):
    paths = staff.get("/api/v1/schema/").json()["paths"]
    filled = [path.format(id=1, name="cheapest", ending="csv") for path in paths]

    answers = {path: staff.options(path).status_code for path in filled if "builds" not in path}

    assert set(answers.values()) == {200}, answers


def test_the_docs_examples_run(live_server, market, admin_user, tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[3] / "docs" / "api.md").read_text()
    examples = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPARATOR_USER", admin_user.username)
    monkeypatch.setenv("COMPARATOR_PASSWORD", "password")

    exec(examples.replace("http://127.0.0.1:8000", live_server.url), {})

    [promised] = re.findall(r"```text\n(.*?)```", manual, re.DOTALL)
    assert capsys.readouterr().out == promised
    assert (tmp_path / "cheapest.xlsx").read_bytes().startswith(b"PK")


def test_an_unchanged_docs_page_keeps_its_own_policy(client):
    first = client.get("/api/v1/docs/")
    again = client.get("/api/v1/docs/", headers={"If-None-Match": first["ETag"]})

    assert "style-src" in first["Content-Security-Policy"]
    assert (again.status_code, again.get("Content-Security-Policy")) == (304, None)


def test_the_docs_page_works_without_any_other_host(tab, live_server):
    requested = []
    tab.on("request", lambda request: requested.append(request.url))

    tab.goto(f"{live_server}/api/v1/docs/")

    tab.locator("[data-path='/api/v1/basket/']").wait_for()
    assert all(url.startswith((live_server.url, "data:")) for url in requested)
