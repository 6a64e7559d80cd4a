"""Telling a bot wall from a page. Cheap enough for the crawler to ask of every response."""

from itertools import islice

from extraction.flow import plain
from extraction.money import find_amounts
from extraction.page import Page
from extraction.words import labels

_LONGEST_WALL_TEXT = 1_500
_MOST_WALL_LINKS = 12
_SELLING = ("buy", "in_stock", "out_of_stock", "preorder")
_CHALLENGE_WORDS = ("captcha", "challenge")


def is_block_page(page: Page) -> bool:
    """Whether the page is a challenge or a refusal: nearly empty, and saying so."""
    has_many_links = next(islice(page.root.iter("a"), _MOST_WALL_LINKS, None), None) is not None
    if has_many_links or len(text := page.flow.text) > _LONGEST_WALL_TEXT:
        return False
    said = frozenset().union(*map(labels, [page.title, *text.split("\n")]))
    if (prices := len(find_amounts(text))) and (prices > 1 or not said.isdisjoint(_SELLING)):
        return False
    if prices:  # the title may then be the name of goods, such as "Forbidden Island"
        title = page.title.lower()
        lines = [line for line in text.split("\n") if plain(line).lower() not in title]
        return any("blocked" in labels(line) for line in lines)
    if "blocked" in labels(page.title):
        return True
    if "buy" in said:
        return False
    return "blocked" in said or (len(text) < _LONGEST_WALL_TEXT // 5 and _loads_challenge(page))


def _loads_challenge(page: Page) -> bool:
    addresses = page.root.xpath("//iframe/@src | //form/@action | //img/@src")
    return any(word in address.lower() for address in addresses for word in _CHALLENGE_WORDS)
