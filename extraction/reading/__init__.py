"""Reading one page alone: what kind it is and, for a product, its offer."""

from extraction.reading.blocks import is_block_page
from extraction.reading.reader import read_page

__all__ = ["is_block_page", "read_page"]
