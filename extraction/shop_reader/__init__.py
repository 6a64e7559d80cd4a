"""Reading a shop's pages: one policy for the crawl, `extract`, the library and the benchmarks."""

from extraction.shop_reader.batches import read_shop, read_with
from extraction.shop_reader.reader import SAMPLES_TO_LEARN, ShopReader
from extraction.shop_reader.results import Expected, PageResult, SavedPage
from extraction.shop_reader.templates import Template, TemplateKind

__all__ = [
    "SAMPLES_TO_LEARN",
    "Expected",
    "PageResult",
    "SavedPage",
    "ShopReader",
    "Template",
    "TemplateKind",
    "read_shop",
    "read_with",
]
