"""The web server."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

import waitress
from django.conf import settings
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application

from comparator.operations.assets import collect_assets
from comparator.operations.proxies import proxy_options, with_plain_ipv4

THREADS = 8
MAX_REQUEST_BYTES = 250_000_000
EVERY_ADDRESS = ("0.0.0.0", "::")


def port_number(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def add_port_option(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=port_number, default=8000, help="default: 8000")


def listen(host: str, port: int) -> Any:
    """A server that is bound but not yet running."""
    if not os.environ.get("COMPARATOR_URL"):
        _call_site(host, port)
    collect_assets()
    try:
        return waitress.create_server(
            with_plain_ipv4(get_wsgi_application()),
            host=host,
            port=port,
            threads=THREADS,
            max_request_body_size=MAX_REQUEST_BYTES,
            **proxy_options(settings.TRUSTED_PROXIES),
        )
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "no such address"
        raise CommandError(f"Cannot listen on {host}, port {port}: {reason}.") from error


def _call_site(host: str, port: int) -> None:
    """Links in mail need the site's address, in the worker too."""
    name = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    settings.SITE_URL = os.environ["COMPARATOR_URL"] = f"http://{name}:{port}"
