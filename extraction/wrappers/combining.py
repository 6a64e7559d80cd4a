"""The released name of `read_with`."""

from extraction.shop_reader.batches import read_with

__all__ = ["read_with"]
