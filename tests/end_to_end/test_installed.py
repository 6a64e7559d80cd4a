"""What needs templates, assets and trained parameters. CI runs it against the wheel too."""

import os
import re
import signal

import requests

from tests.end_to_end.samples import assert_offers_are_true, assert_report_is_true
from tests.support.installation import eventually


def is_group_alive(process):
    process.poll()
    try:
        os.killpg(process.pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_the_demo_compares_prices_and_ctrl_c_leaves_nothing_behind(install, tmp_path):
    machine = install()
    url = machine.start_site("demo")

    def has_every_shop():
        report = requests.get(f"{url}/reports/matrix.csv").text
        return all(name in report for name in ("Voltmark", "Corner Shop", "Nordlicht"))

    eventually(has_every_shop, "offers from every shop")
    product = requests.get(f"{url}/products/1/")
    stylesheet = re.search(r'href="(/static/site/site\.\w+\.css)"', product.text)[1]
    assert requests.get(url + stylesheet).headers["Content-Encoding"] == "gzip"
    assert requests.get(f"{url}/reports/cheapest.pdf").content.startswith(b"%PDF")
    assert requests.get(f"{url}/healthz").json()["status"] == "ok"
    [demo] = machine.processes
    os.killpg(demo.pid, signal.SIGINT)

    assert demo.wait() == 0
    eventually(lambda: not is_group_alive(demo), "every process to end")
    assert "Traceback" not in machine.log
    assert not list(tmp_path.glob("comparator-demo-*"))
    assert not (machine.home / "db.sqlite3").exists()


def test_the_commands_crawl_match_and_search(install, shops):
    machine = install()

    machine.run("crawl", *(shop.url for shop in shops), "--delay", 0, "--allow-private")
    machine.run("track", "Norvik NK-170S")

    assert_offers_are_true(machine.table("export", "offers"), shops)
    assert_report_is_true(machine.table("report", "cheapest"), shops)


def test_translations_are_installed_and_can_be_added_to(install):
    machine = install()

    machine.run("translate", "de")

    catalogue = (machine.home / "locale/de/LC_MESSAGES/django.po").read_text("utf-8")
    assert "#. Left empty: 'Ihr Warenkorb ist leer'\n#: templates/zone/basket.html" in catalogue
