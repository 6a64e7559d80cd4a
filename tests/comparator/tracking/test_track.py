from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.management import CommandError, call_command

from comparator.catalogue.curating import define_product
from comparator.catalogue.models import Offer, Product
from comparator.tracking import tasks
from comparator.tracking.models import ShopSearch
from tests.factories import make_shop
from tests.support.server import Answer, Site, redirect

pytestmark = pytest.mark.django_db

GOODS = {
    "/kettle": ("Norvik K200 kettle", "30.00"),
    "/filter": ("Limescale filter for Norvik K200 kettle", "4.00"),
    "/base": ("Spare base for Norvik K200 kettle", "11.00"),
    "/toaster": ("Brisa T45X toaster", "25.00"),
}
OTHER_FORMS = """<form method="post" action="/news"><input name="email"><button>Subscribe</button>
  </form><form action="/blog"><input name="q" placeholder="Search the blog"></form>"""
GET_FORM = '<form action="/search"><input name="q"><button>Search</button></form>'


def html(title, body):
    return f'<html lang="en"><title>{title}</title><body><main>{body}</main></body></html>'


def hits(asked):
    query = parse_qs(asked.body.decode() or urlsplit(asked.target).query)["q"][0].lower()
    return [
        path for path, (name, _) in GOODS.items() if all(w in name.lower() for w in query.split())
    ]


def results(paths, more=""):
    cards = "".join(
        f'<li class="card"><a href="{path}"><img src="{path}.jpg"></a><h3><a href="{path}">'
        f'{GOODS[path][0]}</a></h3><span class="price">€{GOODS[path][1]}</span></li>'
        for path in paths
    )
    return html("Search results", f"<h1>Search results</h1><ul>{cards}</ul>{more}")


@pytest.fixture
def site():
    pages = {
        path: html(
            name, f'<h1>{name}</h1><p class="price">€{price}</p><button>Add to cart</button>'
        )
        for path, (name, price) in GOODS.items()
    }
    pages |= {"/": html("Pots", OTHER_FORMS + GET_FORM), "/search": lambda a: results(hits(a))}
    with Site(pages) as served:
        make_shop("Pots", url=served.url, allow_private=True, delay=0)
        yield served


def tracked_offers():
    return list(Product.objects.get(is_tracked=True).offers.values_list("key", "price"))


def test_every_hit_is_stored_and_only_the_product_attaches(site):
    call_command("track", "Norvik K200")

    assert tracked_offers() == [("/kettle", 30)]
    assert set(Offer.objects.values_list("key", flat=True)) == {"/kettle", "/filter", "/base"}
    assert site.targets == ["/robots.txt", "/", "/search?q=Norvik+K200", "/kettle"]


@pytest.mark.parametrize("redirects", [True, False])
def test_a_single_hit_is_read_from_its_own_page(site, redirects):
    if redirects:
        site.pages["/search"] = redirect("/toaster")

    call_command("track", "brisa t45x")

    assert tracked_offers() == [("/toaster", 25)]
    assert Offer.objects.count() == 1


def test_a_post_form_is_sent_with_its_token_and_cookie(site):
    form = GET_FORM.replace('">', '" method="post"><input type="hidden" name="t" value="7">', 1)
    site.pages["/"] = Answer(html("Pots", OTHER_FORMS + form), headers={"Set-Cookie": "t=7"})

    call_command("track", "norvik k200")

    [posted] = [asked for asked in site.requests if asked.method == "POST"]
    assert (posted.body, posted.headers["Cookie"]) == (b"t=7&q=norvik+k200", "t=7")
    assert tracked_offers() == [("/kettle", 30)]


def test_the_model_code_alone_is_tried_when_the_query_finds_nothing(site):
    site.pages["/search?q=brisa+t45x"] = results([])

    call_command("track", "brisa t45x")

    assert "/search?q=t45x" in site.targets
    assert tracked_offers() == [("/toaster", 25)]


def test_further_pages_of_results_are_read(site):
    following = '<a href="/search?q=norvik+k200&page=2">2</a>'
    site.pages["/search?q=norvik+k200"] = results(["/filter", "/base"], following)
    site.pages["/search?q=norvik+k200&page=2"] = results(["/kettle"])

    call_command("track", "norvik k200")

    assert tracked_offers() == [("/kettle", 30)]


def test_a_box_without_a_form_is_used_through_the_shops_script(site):
    site.pages["/"] = html("Pots", '<input placeholder="Search"><script src="/site.js"></script>')
    site.pages["/site.js"] = "location = '/search?q=' + encodeURIComponent(box.value)"

    call_command("track", "norvik k200")

    assert tracked_offers() == [("/kettle", 30)]


def test_a_search_that_robots_forbids_is_not_sent_and_the_admin_is_told(site, admin_client, capsys):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /search"

    call_command("track", "norvik k200")

    assert site.targets == ["/robots.txt", "/"]
    assert "Pots: The shop's robots.txt forbids its search" in capsys.readouterr().err
    assert "forbids its search" in admin_client.get("/admin/tracking/shopsearch/").text


def test_no_other_form_is_ever_sent(site):
    site.pages["/"] = html("Pots", OTHER_FORMS)

    call_command("track", "norvik k200")

    assert site.targets == ["/robots.txt", "/"]
    assert ShopSearch.objects.get().outcome == "no_form"


def test_a_shop_that_is_down_fails_the_command_but_the_product_stays_defined(site):
    site.pages["/search"] = Answer("", 500)

    with pytest.raises(CommandError, match="Could not search Pots"):
        call_command("track", "norvik k200")

    assert tracked_offers() == []


def test_the_task_searches_once_for_each_defined_product_until_asked_again(site, admin_client):
    define_product(name="Norvik K200")

    tasks.search_for_defined_products()
    tasks.search_for_defined_products()

    assert tracked_offers() == [("/kettle", 30)]
    assert site.targets.count("/search?q=norvik+k200") == 1

    again = {"action": "search_again", "_selected_action": ShopSearch.objects.get().pk}
    admin_client.post("/admin/tracking/shopsearch/", again)
    tasks.search_for_defined_products()

    assert site.targets.count("/search?q=norvik+k200") == 2
