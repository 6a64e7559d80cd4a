"""Repairing a learner's cuts. Tags alone show a list's rhythm, but not where a record begins."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from lxml.html import HtmlElement

from extraction.wrappers.lists.blocks import LONGEST_BLOCK, Block
from extraction.wrappers.lists.links import main_address
from extraction.wrappers.lists.places import Locator, names_in, path_to
from extraction.wrappers.tokens import stable_names

_USUAL = 0.8  # the share of the records that have a part, for it to count as always there
_ALIKE = 0.6
_FEWEST_NAMES = 4  # simpler elements are alike by chance
_FEW_LINKED = 0.6


def locators(blocks: Sequence[Block]) -> list[Locator]:
    """A locator for each place at which the records may begin.

    A cut inside the records pairs each price with a neighbour's name. It also leaves the first
    or the last record incomplete, so the right cut wins when they are judged.
    """
    blocks = _regrouped([record for block in blocks for record in _one_record_each(block)])
    cuts = [blocks]
    for shift in range(1, max(map(len, blocks))):
        shifted = [
            block[shift:] + following[:shift]
            for block, following in pairwise(blocks)
            if len(block) > shift and block[0].getparent() is following[0].getparent()
        ]
        if shifted and _shows_something(shifted[0][0]):
            cuts.append(shifted)
    return list(filter(None, map(_generalised, cuts)))


def _one_record_each(block: Block) -> list[Block]:
    """Striped records repeat in pairs, and ruled ones with their rule: part them again."""
    if len(block) == 1:
        return [block]
    shown = list(filter(_shows_something, block))
    if len(shown) == 1 and not (shown[0].tail or "").strip():
        return [(shown[0],)]
    if shown and len(inside := names_in(shown[0])) > _FEWEST_NAMES:
        others = (names_in(part) for part in shown[1:])
        if all(len(inside & names) > _ALIKE * len(inside | names) for names in others):
            return [(part,) for part in shown]
    return [block]


def _regrouped(blocks: list[Block]) -> list[Block]:
    """Alike siblings of which only some link, such as a name's row and its price's, are one."""
    linked = [bool(main_address(block[0])) for block in blocks]
    if max(map(len, blocks)) > 1 or not 1 < sum(linked) <= _FEW_LINKED * len(blocks):
        return blocks
    grouped: list[Block] = []
    for block, links in zip(blocks, linked, strict=True):
        if links:
            grouped.append(block)
        elif grouped and grouped[-1][-1].getnext() is block[0]:
            grouped[-1] += block
    return grouped


def _generalised(blocks: Sequence[Block]) -> Locator | None:
    """None if nothing tells a record's start from its other parts."""
    tag = Counter(block[0].tag for block in blocks).most_common(1)[0][0]
    blocks = [block for block in blocks if block[0].tag == tag]
    starts = [block[0] for block in blocks]
    classes = _usual([set(stable_names(start.get("class", ""))) for start in starts])
    landmarks = _usual(list(map(names_in, starts)))
    for follower in (part for block in blocks for part in block[1:] if part.tag == tag):
        landmarks -= names_in(follower)
        classes -= set(follower.get("class", "").split())
    span, parent = max(map(len, blocks)), starts[0].getparent()
    if parent is None or span > LONGEST_BLOCK or not (classes or landmarks):
        return None
    return Locator(path_to(parent), str(tag), classes, landmarks, span)


def _shows_something(element: HtmlElement) -> bool:
    has_text = element.text_content().strip() or (element.tail or "").strip()
    return bool(has_text) or next(element.iter("img"), None) is not None


def _usual(sets: list[set[str]]) -> frozenset[str]:
    counts = Counter(name for names in sets for name in names)
    return frozenset(name for name, count in counts.items() if count >= _USUAL * len(sets))
