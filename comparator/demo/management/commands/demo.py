import csv
import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from comparator.core.commands import FileCommand
from comparator.demo.server import SEASON_S, SampleShop, sample_shops
from comparator.operations.children import own_command, treat_termination_as_interrupt
from comparator.operations.web import add_port_option

# The demo must never touch a real installation's database, broker or address.
NOT_INHERITED = ("DATABASE_URL", "CELERY_BROKER_URL", "COMPARATOR_URL", "COMPARATOR_CURRENCY")


class Command(FileCommand):
    help = "Start the site on three sample shops, in a data folder that goes away afterwards."

    def add_arguments(self, parser: CommandParser) -> None:
        add_port_option(parser)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        treat_termination_as_interrupt()
        with (
            tempfile.TemporaryDirectory(prefix="comparator-demo-") as home,
            sample_shops() as shops,
        ):
            env = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
            env |= {"COMPARATOR_HOME": home, "COMPARATOR_RATES_URL": ""}
            for shop in shops:
                self.warn(f"The sample shop {shop.storefront.name} is at {shop.url}")
            listed = _write_shop_list(Path(home, "shops.csv"), shops)
            with suppress(KeyboardInterrupt):
                _run(env, "add", "shops", listed, "--allow-private")
                _run(env, "serve", "--port", port)


def _write_shop_list(path: Path, shops: list[SampleShop]) -> Path:
    rows = [
        {
            "url": shop.url,
            "name": shop.storefront.name,
            "delay": 0.2,
            "visit_interval": f"{SEASON_S // 60} min",
            "shipping_flat": shop.storefront.shipping_flat,
            "free_shipping_from": shop.storefront.free_shipping_from,
        }
        for shop in shops
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def _run(env: dict[str, str], *arguments: object) -> None:
    with subprocess.Popen(own_command(*arguments), env=env) as child:
        try:
            if child.wait():
                raise CommandError(f"The demo stopped, because `{arguments[0]}` failed.")
        finally:
            child.terminate()
            child.wait()
