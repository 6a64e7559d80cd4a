import math

import pytest
from django.core.management import call_command

from comparator.catalogue.models import Offer
from comparator.console.saved_pages import harmless_markup, numbered_element
from comparator.demo.server import sample_shops
from comparator.visits.models import Template
from extraction.page import parse_page

HOSTILE = """<html><head><base href="https://other.example/"><link rel=stylesheet href=x.css>
<meta http-equiv=refresh content="0;url=x"><style>b{background:url(x)}</style></head>
<body onload="steal()"><script>steal()</script><!-- note --><a href="javascript:steal()">Go</a>
<img src=x onerror="steal()"><iframe src=x></iframe><svg><image href=x /></svg>
<form action=x><input autofocus onfocus="steal()"></form>
<p style="background:url(x)" data-node="1">Price <b>9.99</b></p></body></html>"""


def test_a_saved_page_can_load_and_run_nothing():
    page = parse_page(HOSTILE)
    shown = parse_page(harmless_markup(page)).root.find("body")

    assert {element.tag for element in shown.iterdescendants()} == {"a", "kbd", "div", "p", "b"}
    assert {name for element in shown.iter() for name in element.attrib} == {"data-node"}
    assert "steal" not in shown.text_content()
    assert numbered_element(page, shown.find(".//b").get("data-node")) is page.root.find(".//b")


@pytest.mark.django_db(transaction=True)
def test_a_click_teaches_the_whole_template_and_outlasts_relearning(tab, live_server, admin_user):
    with sample_shops(season_s=math.inf) as (_, corner_shop, _):
        call_command("crawl", corner_shop.url, "--delay", "0", "--allow-private")
        template = Template.objects.filter(kind="product").latest("pages")
        tab.goto(f"{live_server}/admin/shops/shop/templates/{template.pk}/")
        tab.fill("[name=username]", admin_user.username)
        tab.fill("[name=password]", "password")
        tab.keyboard.press("Enter")
        tab.locator("a[href*='/samples/']").first.click()
        tab.wait_for_load_state()

        tab.frame_locator("#saved-page").locator("td:text-is('Model') + td").click()
        tab.select_option("[name=field]", "sku")
        tab.get_by_role("button", name="Preview").click()
        tab.get_by_role("button", name="Save the lesson").click()
        tab.get_by_role("button", name="Learn again").click()
        tab.get_by_text("Learned again").wait_for()
        call_command("crawl", corner_shop.url)

    appliances = Offer.objects.filter(options={})  # groceries in sizes have no model code
    assert [one.name for one in appliances if not one.name.endswith(f"({one.sku})")] == []
    assert len(appliances) > 10
