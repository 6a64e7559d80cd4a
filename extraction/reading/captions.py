"""Members' prices whose captions stand on lines of their own, with no box to say whose they are.

In a stack of captions and amounts, the end that has a caption shows which way they all point.
"""

import re
from collections.abc import Iterator

from extraction.flow import Flow
from extraction.money import Amount
from extraction.words import labels
from extraction.words.vocabulary import unlisted_words

_LONGEST_CAPTION = 45
_PRICE_WORD = re.compile(r"pri[cxjs]|preis|pre[cçz]|cena|tarif", re.IGNORECASE)
_OTHER_CAPTIONS = frozenset(["public", "retail", "usual_price"])
_BUYERS = _OTHER_CAPTIONS | {"member", "trade"}
_CAPTION_WORDS = _BUYERS | {"price", "old_price", "proviso", "per"}
_ABOVE, _BELOW = -1, 1


def stacked_caption(flow: Flow, amounts: list[Amount], index: int) -> str | None:
    """The caption of an amount that is alone on its line, if its stack has a members' price."""
    above, below = (list(_captions(flow, amounts, index, step)) for step in (_ABOVE, _BELOW))
    if bool(above[-1]) == bool(below[-1]):
        return None
    stack = " ; ".join(above + below)
    said = labels(stack)
    is_priced = not said.isdisjoint(_OTHER_CAPTIONS) or _PRICE_WORD.search(stack)
    if not ("public" in said or ("member" in said and is_priced)):
        return None
    return above[0] if above[-1] else below[0]


def _captions(flow: Flow, amounts: list[Amount], index: int, step: int) -> Iterator[str]:
    """Each caption from the amount to one end of its stack. An end without one gives ""."""
    while True:
        line = _next_line(flow, flow.line_around(amounts[index].start), step)
        index += step
        neighbour = amounts[index] if 0 <= index < len(amounts) else None
        caption = flow.text[slice(*line)]
        if _holds(line, neighbour) or not 0 < len(caption) <= _LONGEST_CAPTION:
            yield ""
            return
        beyond = _next_line(flow, line, step)
        if neighbour and _holds(beyond, neighbour) and _stands_alone(flow, beyond, neighbour):
            yield caption
            continue
        if not _is_caption(caption):
            yield ""
            return
        # "Member price" over "Log in to see it" has no amount, and "Members:" awaits its own.
        is_open = caption.endswith(":") or "member" in labels(flow.text[slice(*beyond)])
        is_taken = step == _ABOVE and "member" in labels(caption) and _holds(beyond, neighbour)
        yield "" if (step == _BELOW and is_open) or is_taken else caption
        return


def _next_line(flow: Flow, line: tuple[int, int], step: int) -> tuple[int, int]:
    position = line[1] + 1 if step == _BELOW else line[0] - 1
    return flow.line_around(position) if 0 < position <= len(flow.text) else (0, 0)


def _holds(line: tuple[int, int], amount: Amount | None) -> bool:
    return amount is not None and line[0] <= amount.start < line[1]


def _stands_alone(flow: Flow, line: tuple[int, int], amount: Amount) -> bool:
    rest = flow.text[line[0] : amount.start] + flow.text[amount.end : line[1]]
    return not any(map(str.isalpha, rest))


def _is_caption(line: str) -> bool:
    said = labels(line)
    return bool(said & _BUYERS) and said <= _CAPTION_WORDS and len(unlisted_words(line)) <= 1
