"""The two Scrapy crawls that `first_crawl` runs, with a Python that has Scrapy and extruct.

    PYTHON benchmarks/scrapy_peers.py OUTPUT.jsonl URL... [--rules RULES.toml]

Without rules, it follows every link and reads schema.org products. The rules have one [[shop]] for
each address, in order: `listings` and `products` are CSS selectors of the links to follow, and
[shop.fields] maps `name`, `price` and any other field to a CSS selector of its text.
"""

import argparse
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

Item = dict[str, Any]


class GenericSpider(CrawlSpider):
    name = "generic"
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def parse_page(self, response: TextResponse) -> Iterator[Item]:
        import extruct  # the other spider must not pay for loading it

        syntaxes = ["json-ld", "microdata", "opengraph"]
        found = extruct.extract(response.text, response.url, syntaxes=syntaxes, uniform=True)
        for entry in (entry for entries in found.values() for entry in entries):
            for thing in entry.get("@graph", [entry]):
                if thing.get("@type") == "Product":
                    yield {"name": thing.get("name"), "price": thing.get("offers")}


class SelectorSpider(Spider):
    name = "selectors"
    shop: dict[str, Any]

    def parse(self, response: TextResponse) -> Iterator[Request]:
        yield from response.follow_all(css=self.shop["listings"])
        yield from response.follow_all(css=self.shop["products"], callback=self.parse_product)

    def parse_product(self, response: TextResponse) -> Iterator[Item]:
        yield {field: response.css(css).get() for field, css in self.shop["fields"].items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("urls", nargs="+")
    parser.add_argument("--rules", type=Path)
    options = parser.parse_args()
    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
            "FEEDS": {options.output: {"format": "jsonlines"}},
            "LOG_LEVEL": "ERROR",
            "ROBOTSTXT_OBEY": True,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    if options.rules:
        shops = tomllib.loads(options.rules.read_text(encoding="utf-8"))["shop"]
        for url, shop in zip(options.urls, shops, strict=True):
            process.crawl(SelectorSpider, start_urls=[url], shop=shop)
    else:
        for url in options.urls:
            process.crawl(GenericSpider, start_urls=[url], allowed_domains=[urlsplit(url).hostname])
    process.start()


if __name__ == "__main__":
    main()
