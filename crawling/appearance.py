"""What a page's outside says of its shop: its keywords, and whether scripts draw it."""

import re
from collections import Counter

from extraction.page import Page

MAX_KEYWORDS = 30

_LONGEST_SHELL_TEXT = 200
_MOUNT_POINT = re.compile(r"app|root|main|content|product|catalog|shop|list|__\w+", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{4,40}")


def is_drawn_by_script(page: Page) -> bool:
    """Whether the page has scripts, and next to no text or an empty place for them to fill."""
    if page.root.find(".//script") is None:
        return False
    return len(page.flow.text.strip()) < _LONGEST_SHELL_TEXT or has_mount_point(page)


def has_mount_point(page: Page) -> bool:
    return any(
        not page.flow.length(element) and _MOUNT_POINT.match(element.get("id") or str(element.tag))
        for element in page.root.iter("div", "main", "section", "ul", "app-root")
        if not len(element)
    )


def keywords(page: Page) -> list[str]:
    """The keywords that the page declares, or else the commonest words of its text."""
    declared = [word.strip()[:100] for word in re.split("[,;]", page.meta.get("keywords", ""))]
    if any(declared):
        return list(dict.fromkeys(filter(None, declared)))[:MAX_KEYWORDS]
    words = Counter(_WORD.findall(page.flow.text.lower()))
    return [word for word, count in words.most_common(MAX_KEYWORDS) if count > 1]
