"""The released name of `read_shop`."""

from extraction.shop_reader.batches import read_shop

__all__ = ["read_shop"]
