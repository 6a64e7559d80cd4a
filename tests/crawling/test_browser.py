import shutil
from contextlib import contextmanager
from itertools import pairwise

import pytest

from crawling import browser
from crawling.addresses import Scope
from crawling.browser import BrowserMissing, Renderer
from crawling.client import PoliteClient
from crawling.failures import FetchError
from crawling.fetcher import USER_AGENT, Fetcher
from crawling.pacing import Pace
from tests.support.server import Answer, Site, redirect

pytestmark = pytest.mark.skipif(
    not (shutil.which("chromium") or shutil.which("google-chrome")),
    reason="Chromium is not installed",
)

SHELL = '<div id="app"></div><script src="/app.js"></script>'
APP = """fetch('/api/jug').then(reply => reply.json())
  .then(jug => app.innerHTML = `<h1>${jug.name}</h1><p>${jug.price} €</p>`)"""


def script(source):
    return Answer(source, content_type="text/javascript; charset=utf-8")


@pytest.fixture
def shop():
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": SHELL,
        "/app.js": script(APP),
        "/api/jug": '{"name": "Tall jug", "price": "12.50"}',
    }
    with Site(pages) as site:
        yield site


@contextmanager
def rendering(site, delay=0, **options):
    with Fetcher(allow_private=site.url) as fetcher:
        client = PoliteClient(Scope.of(site.url), fetcher, Pace(delay))
        with Renderer(client, **options) as renderer:
            yield lambda: renderer.render(client.fetch(site.url)).page()


def test_scripts_draw_the_page_at_the_shops_pace_and_are_fetched_once(shop):
    with rendering(shop, delay=0.2) as render:
        pages = [render(), render()]

    assert [page.root.findtext(".//p") for page in pages] == ["12.50 €"] * 2
    assert shop.targets == ["/robots.txt", "/", "/app.js", "/api/jug", "/", "/api/jug"]
    assert {asked.headers["User-Agent"] for asked in shop.requests} == {USER_AGENT}
    assert all(later.at - earlier.at > 0.1 for earlier, later in pairwise(shop.requests))


def test_a_script_gets_nothing_that_the_crawler_would_not(shop):
    with Site({"/": "next door"}) as neighbour:
        shop.pages["/hop"] = redirect(neighbour.url)
        shop.pages["/"] += f'<img src="/photo"><iframe src="{neighbour.url}"></iframe>'
        shop.pages["/app.js"] = script(f"""
          for (const url of ['/private', '/cart/add?id=1', '/hop', '{neighbour.url}']) fetch(url);
          fetch('/api/jug', {{method: 'POST'}}); navigator.sendBeacon('/beacon');
          new WebSocket('ws://' + location.host + '/live'); window.open('/popup');
          const inWorker = `new WebSocket('{neighbour.url.replace("http", "ws")}')`;
          new Worker(URL.createObjectURL(new Blob([inWorker])));
          navigator.serviceWorker.register('/worker.js'); app.textContent = 'ran';""")
        with rendering(shop) as render:
            assert render().root.findtext(".//div") == "ran"

    assert shop.targets == ["/robots.txt", "/", "/app.js", "/hop"]
    assert neighbour.requests == []


def test_a_page_whose_data_fails_is_a_failure_and_not_an_empty_page(shop):
    shop.pages["/api/jug"] = Answer("", 503)

    with rendering(shop) as render, pytest.raises(FetchError, match="503"):
        render()


def test_endless_scripts_and_requests_meet_their_limits(shop, monkeypatch):
    monkeypatch.setattr(browser, "MAX_SUBREQUESTS", 5)
    with rendering(shop, script_seconds=3) as render:
        shop.pages["/"] = "<script>while (true) {}</script>"
        with pytest.raises(FetchError, match="ran past 3 s"):
            render()

        shop.pages["/"] = "<script>for (let n = 0; n < 20; n++) fetch('/api/jug?' + n)</script>"
        render()

    assert sum(target.startswith("/api") for target in shop.targets) == 5


def test_a_missing_chromium_says_what_to_do(shop, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPARATOR_CHROMIUM", str(tmp_path / "absent"))

    with rendering(shop) as render, pytest.raises(BrowserMissing, match="COMPARATOR_CHROMIUM"):
        render()
