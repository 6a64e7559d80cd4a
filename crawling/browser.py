"""Rendering a page in Chromium. The browser has no network: we answer each of its requests."""

import logging
import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from requests.structures import CaseInsensitiveDict

from crawling.addresses import normalise
from crawling.client import PoliteClient
from crawling.failures import Cause, FetchError
from crawling.fetcher import USER_AGENT, Reply
from crawling.roaming import Roamer
from extraction.page import MAX_PAGE_BYTES

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserContext, Page, Route

MAX_SUBREQUESTS = 60
SCRIPT_SECONDS = 15.0

_QUIET_SECONDS = 0.5
_SCRIPT_CACHE_BYTES = 30_000_000
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
# What escapes interception, such as a preconnect or a worker's socket, finds no host.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_FORWARDED_HEADERS = ("accept", "x-requested-with")
_HTML = "text/html; charset=utf-8"
_SERIALISE = "limit => document.documentElement.outerHTML.slice(0, limit)"

_Headers = dict[str, str]
_Ask = Callable[[str, _Headers, bool], Reply | None]

log = logging.getLogger(__name__)


class BrowserMissing(Exception):
    """Playwright or Chromium cannot be started. The message says how to get them."""


class Renderer(AbstractContextManager["Renderer"]):
    """Runs pages' scripts. What they ask for is fetched under the same rules as any page."""

    def __init__(self, client: PoliteClient, script_seconds: float = SCRIPT_SECONDS) -> None:
        self._client = client
        self._script_seconds = script_seconds
        self._outside = Roamer(client.pace.delay)  # for a CDN or an API on another host
        self._scripts: dict[str, Reply] = {}
        # Playwright runs an event loop, beside which Django refuses to query. So it gets a thread.
        self._thread = ThreadPoolExecutor(1, "browser")
        self._running = ExitStack()
        self._browser: Browser | None = None

    def __exit__(self, *exception: object) -> None:
        self._thread.submit(self._running.close).result()
        self._thread.shutdown()
        self._outside.__exit__()

    def render(self, reply: Reply) -> Reply:
        """The page once its scripts are quiet. Raises FetchError rather than give half a page."""
        asked: SimpleQueue[tuple[str, _Headers, bool, Future[Reply | None]] | None] = SimpleQueue()

        def ask(url: str, headers: _Headers, is_script: bool) -> Reply | None:
            answer: Future[Reply | None] = Future()
            asked.put((url, headers, is_script, answer))
            return answer.result()

        rendering = self._thread.submit(self._run, reply, ask)
        rendering.add_done_callback(lambda _: asked.put(None))
        failure: BaseException | None = None
        while request := asked.get():
            url, headers, is_script, answer = request
            try:
                answer.set_result(None if failure else self._fetch(url, headers, is_script))
            except BaseException as error:  # the browser's thread must not be left waiting
                failure = error
                answer.set_result(None)
        if failure:
            raise failure
        html_type = CaseInsensitiveDict({"Content-Type": _HTML})
        return replace(reply, headers=html_type, body=rendering.result().encode(errors="replace"))

    def _fetch(self, url: str, headers: _Headers, is_script: bool) -> Reply | None:
        if url in self._scripts:
            return self._scripts[url]
        is_own = self._client.scope.same_site(url)
        fetch = partial(self._client.fetch, whole_site=True) if is_own else self._outside.fetch
        try:
            reply = fetch(url, headers=headers)
            if reply.is_overloaded:
                raise FetchError(Cause.SERVER_ERROR, f"{url} answered {reply.status_text}.")
        except FetchError as error:
            if error.may_pass and is_own:
                raise
            log.info("A page's request was dropped: %s", error)
            return None
        cached = sum(len(script.body) for script in self._scripts.values())
        if is_script and cached + len(reply.body) <= _SCRIPT_CACHE_BYTES:
            self._scripts[url] = reply
        return reply

    def _run(self, reply: Reply, ask: _Ask) -> str:
        if self._browser is None or not self._browser.is_connected():
            self._running.close()
            self._browser = _launch(self._running)
        from playwright.sync_api import Error

        try:
            with self._browser.new_context(
                user_agent=USER_AGENT, service_workers="block", accept_downloads=False
            ) as context:
                return _Tab(reply, ask, self._script_seconds).load(context)
        except Error as error:
            message = f"The scripts of {reply.url} crashed or ran past {self._script_seconds:g} s."
            raise FetchError(Cause.TIMEOUT, message) from error


class _Tab:
    def __init__(self, document: Reply, ask: _Ask, seconds: float) -> None:
        self._document = document
        self._ask = ask
        self._seconds = seconds
        self._is_opened = False
        self._requests = 0
        self._last_activity = time.monotonic()
        self._deadline = self._last_activity + seconds

    def load(self, context: "BrowserContext") -> str:
        context.set_default_timeout(self._seconds * 1000)
        context.route("**/*", self._answer)
        context.route_web_socket("**/*", lambda socket: None)  # never connected to a server
        page = context.new_page()
        page.goto(self._document.url, wait_until="commit")
        html = None
        while time.monotonic() < self._deadline:
            page.wait_for_timeout(_QUIET_SECONDS * 1000 / 2)
            html, before = _snapshot(page), html
            if html != before:
                self._last_activity = time.monotonic()
            elif time.monotonic() - self._last_activity >= _QUIET_SECONDS:
                break
        return html or _snapshot(page)

    def _answer(self, route: "Route") -> None:
        from playwright.sync_api import Error

        request = route.request
        with suppress(Error):  # the tab may have closed meanwhile
            if request.is_navigation_request() and not self._is_opened:
                self._is_opened = True
                html = self._document.page().html
                route.fulfill(body=html, content_type=_HTML)
            elif request.is_navigation_request():
                route.fulfill(status=204)  # which leaves the page where it is
            elif request.resource_type == "stylesheet":
                route.fulfill(content_type="text/css")  # some bundlers stop if one fails
            elif request.method == "GET" and request.resource_type in ("script", "xhr", "fetch"):
                self._relay(route)
            else:
                route.abort()

    def _relay(self, route: "Route") -> None:
        request, started = route.request, time.monotonic()
        headers = {
            name: request.headers[name] for name in _FORWARDED_HEADERS if name in request.headers
        }
        self._requests += 1
        url = normalise(request.url) if self._requests <= MAX_SUBREQUESTS else None
        reply = self._ask(url, headers, request.resource_type == "script") if url else None
        self._last_activity = time.monotonic()
        self._deadline += self._last_activity - started  # waiting our turn is not script time
        if reply is None or 300 <= reply.status < 400:
            route.abort()
        else:
            route.fulfill(status=reply.status, content_type=reply.content_type, body=reply.body)


def _snapshot(page: "Page") -> str:
    # Unlike page.content(), this gives up on a script that never yields.
    return str(page.wait_for_function(_SERIALISE, arg=MAX_PAGE_BYTES + 1).json_value())


def _launch(running: ExitStack) -> "Browser":
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        message = "Rendering JavaScript needs the browser extra: pip install playwright."
        raise BrowserMissing(message) from error
    on_path = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    program = os.environ.get("COMPARATOR_CHROMIUM") or on_path
    chromium = running.enter_context(sync_playwright()).chromium
    # Chromium's own sandbox is not to be had as root, nor in many containers.
    for sandbox in (True, False):
        with suppress(Error):
            return chromium.launch(
                executable_path=program, args=_NO_NETWORK, chromium_sandbox=sandbox
            )
    raise BrowserMissing(
        "Chromium could not be started. Install it, or set COMPARATOR_CHROMIUM to its path."
    )
