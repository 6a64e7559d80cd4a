from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError, call_command

from comparator.shops.models import Shop
from comparator.tracking import tasks
from comparator.tracking.models import Discovery
from tests.support.server import Site

pytestmark = pytest.mark.django_db

SEARCH = '<form action="/search"><input name="q" placeholder="Search {}"></form>'
NO_ROBOTS = "User-agent: *\nDisallow: /"


@pytest.fixture
def web():
    homes = {
        "blog": {"/": f"<title>Tea news</title>{SEARCH.format('the blog')} €1, €2 and €3"},
        "pots": {"/": f"<title>Pots &lt;b&gt; shop</title>{SEARCH.format('products')}"},
        "jugs": {"/": "<title>Jugs</title>€12, €14, €20 <button>Add to basket</button>"},
        "closed": {"/robots.txt": NO_ROBOTS},
    }
    with ExitStack() as stack:
        sites = SimpleNamespace(**{name: stack.enter_context(Site(p)) for name, p in homes.items()})
        first = f"""<li><a href="{sites.blog.url}">Tea blog</a><li><a href="/more">More</a>
          <li><a href="{sites.pots.url}">Pots</a>, a shop with low prices
          <li><a href="{sites.pots.url}about">About Pots</a>"""
        more = f'<a href="{sites.jugs.url}">Jugs</a> <a href="{sites.closed.url}">Urns</a>'
        sites.directory = stack.enter_context(Site({"/": first, "/more": more}))
        yield sites


def discover(web, *options):
    call_command("discover", web.directory.url, "--delay=0", *options)


def test_shops_are_suggested_with_the_harvest_ratio(web, capsys):
    discover(web, "--allow-private")

    printed = capsys.readouterr()
    assert printed.out.split() == ["url", web.pots.url, web.jugs.url]
    assert "Pages read: 5. Harvest ratio: 40%. Not read: 1." in printed.err
    assert web.pots.targets == ["/robots.txt", "/"]
    assert web.closed.targets == ["/robots.txt"]
    assert not Shop.objects.exists()


def test_the_likeliest_link_goes_first_within_the_page_limit(web, capsys):
    discover(web, "--allow-private", "--max-pages=2")

    assert capsys.readouterr().out.split() == ["url", web.pots.url]
    assert web.blog.requests == []


def test_a_private_directory_is_refused_unless_allowed(web):
    with pytest.raises(CommandError, match="private address"):
        discover(web)

    assert web.directory.requests == []


def test_a_suggestion_is_registered_in_one_click(web, admin_client):
    asked = {"url": web.directory.url, "max_pages": 2, "delay": 0, "allow_private": "on"}
    page = admin_client.post("/admin/tracking/discovery/add/", asked).url
    tasks.run_next_discovery()
    button = f"/admin/tracking/discovery/register/{Discovery.objects.get().suggestions.get().pk}/"
    assert button in admin_client.get(page).text
    assert "Pots &lt;b&gt; shop" in admin_client.get(page).text
    assert admin_client.get(button).status_code == 405

    assert "Registered as" in admin_client.post(button, follow=True).text
    assert (Shop.objects.get().url, Shop.objects.get().allow_private) == (web.pots.url, True)


def test_registering_needs_the_permission_to_add_shops(client, django_user_model):
    viewer = django_user_model.objects.create(username="viewer", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_discovery"))
    client.force_login(viewer, "django.contrib.auth.backends.ModelBackend")

    assert client.post("/admin/tracking/discovery/register/1/").status_code == 403
