from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from comparator.core.commands import DatabaseCommand
from comparator.operations import first_admin, web
from comparator.operations.children import treat_termination_as_interrupt


class Command(DatabaseCommand):
    help = "Start the web site alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        web.add_port_option(parser)

    def companions(self) -> AbstractContextManager[None]:
        return nullcontext()

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        treat_termination_as_interrupt()
        server = web.listen(host, port)
        with suppress(KeyboardInterrupt), self.companions():
            self.warn(f"The site is at {settings.SITE_URL}/ (Ctrl-C stops it).")
            if host in web.EVERY_ADDRESS and "//127.0.0.1" in settings.SITE_URL:
                self.warn("To reach it from other machines, set COMPARATOR_URL to its address.")
            if not first_admin.has_admin():
                self.warn(f"Create the admin's account at {first_admin.setup_link()}")
            server.run()
