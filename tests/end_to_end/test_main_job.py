import csv
import re

from tests.end_to_end.samples import assert_offers_are_true, assert_report_is_true
from tests.support.installation import PATIENCE_S, eventually

PASSWORD = "a long quiet kettle"


def test_from_the_first_start_to_the_downloaded_report(install, shops, tab):
    machine = install()
    site = machine.start_site()
    tab.set_default_timeout(PATIENCE_S * 1000)

    tab.goto(re.search(r"http\S+/setup/\S+", machine.log)[0])
    for field, value in {"username": "owner", "password1": PASSWORD, "password2": PASSWORD}.items():
        tab.fill(f"[name={field}]", value)
    tab.get_by_role("button", name="Create account").click()
    tab.get_by_role("button", name="Continue").click()

    for shop in shops:
        tab.get_by_role("link", name="More options").click()
        tab.fill("[name=url]", shop.url)
        tab.fill("[name=delay]", "0.05")
        tab.check("[name=allow_private]")
        tab.locator("[name=_save]").click()
        tab.locator("#progress .status.done").wait_for()  # with no reload of ours
        tab.get_by_role("link", name="Dashboard").click()

    def matched_offers():
        rows = machine.table("export", "offers")
        return all(row["product"] for row in rows) and rows

    assert_offers_are_true(eventually(matched_offers, "matching"), shops)
    tab.goto(site)
    with tab.expect_download() as download:
        tab.locator("a[href='/reports/cheapest.csv']").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as report:
        assert_report_is_true(list(csv.DictReader(report)), shops)
    assert "Traceback" not in machine.log
