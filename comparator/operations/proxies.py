"""Whose request it is, when proxies stand in front of the web server."""

from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv6Address
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


def proxy_options(count: int) -> dict[str, Any]:
    """Waitress's options for trusting this many proxies in a row."""
    if not count:
        return {}
    return {
        "trusted_proxy": "*",
        "trusted_proxy_count": count,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }


def with_plain_ipv4(application: WSGIApplication) -> WSGIApplication:
    """Give a client that a proxy calls `::ffff:192.0.2.1` the address `192.0.2.1`.

    Waitress takes the last part for a port, so all such clients would share one rate limit.
    It has already cut the header down to the hops that are trusted.
    """

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        first_hop = environ.get("HTTP_X_FORWARDED_FOR", "").partition(",")[0].strip()
        with suppress(ValueError):
            if ipv4 := IPv6Address(first_hop.removeprefix("[").partition("]")[0]).ipv4_mapped:
                environ["REMOTE_ADDR"] = str(ipv4)
        return application(environ, start_response)

    return respond
