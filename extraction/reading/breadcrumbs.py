"""The shop's own category path, from a page's breadcrumb trail."""

import re
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import plain
from extraction.page import Page
from extraction.reading.markup import Item, children, text
from extraction.reading.names import likeness
from extraction.words import exact_labels

_ARROW = re.compile(r"\s(?:[>/]|::|>>)\s|[»›→]")
_SEPARATOR = re.compile(rf"{_ARROW.pattern}|\s\|\s|(?<=.)\n")
_SITE_ROOT = re.compile(r"\w+://[^/]*(?:/[a-z]{2}(?:[-_][a-zA-Z]{2})(?:/index\.html)?)?/?")
_MOST_STEPS = 20
_LONGEST_TRAIL = 500
_MOST_ELEMENTS = 1_500


def shown_breadcrumbs(page: Page) -> tuple[str, ...]:
    """The steps of the printed trail after the home page, including the last."""
    containers = islice(page.root.iter("nav", "ol", "ul", "div", "p"), _MOST_ELEMENTS)
    trail = next((each for each in containers if _is_trail(page, each)), None)
    if trail is None:
        return ()
    home = trail.find(".//a")
    start, end = page.flow.span(trail)
    if home is not None and _is_site_root(page, home.get("href", "")):
        start = page.flow.span(home)[1]
    steps = _SEPARATOR.split(page.flow.text[start:end])
    if len(steps) == 1:  # a style sheet draws the separators
        steps = re.split(r"[\x1e\x1f]", steps[0])
    return without_home(list(map(plain, steps)))


def _is_trail(page: Page, element: HtmlElement) -> bool:
    """Named as breadcrumbs, or one line that starts at the home page and has arrows."""
    start, end = page.flow.span(element)
    if not 0 < end - start < _LONGEST_TRAIL:
        return False
    names = f"{element.get('class')} {element.get('id')} {element.get('aria-label')}"
    if "crumb" in names.lower():
        return True
    text = page.flow.text[start + 1 : end]
    arrow = _ARROW.search(text)
    return arrow is not None and "\n" not in text and "home" in exact_labels(text[: arrow.start()])


def marked_breadcrumbs(page: Page, trail: Item) -> tuple[str, ...]:
    """The same from a schema.org `BreadcrumbList`."""
    steps = []
    for step in children(trail, "itemlistelement")[:_MOST_STEPS]:
        target = next(iter(children(step, "item")), step)
        name, address = (
            text(step, "name") or text(target, "name"),
            text(target, "@id", "url", "item"),
        )
        if name and not (address and _is_site_root(page, address)):
            steps.append(name)
    return without_home(steps)


def _is_site_root(page: Page, address: str) -> bool:
    return bool(_SITE_ROOT.fullmatch(page.absolute(address) or ""))


def without_home(steps: list[str]) -> tuple[str, ...]:
    steps = [step for step in (step.strip(" >/»›|:") for step in steps) if step]
    while steps and "home" in exact_labels(steps[0]):
        steps.pop(0)
    return tuple(dict.fromkeys(steps))


def without_product(steps: tuple[str, ...], name: str) -> tuple[str, ...]:
    for place in range(len(steps) - 1):  # the name may hold what separates steps: "Set 2017 / 2018"
        if _words(" ".join(steps[place:])) == _words(name):
            return steps[:place]
    is_product = steps and (likeness(steps[-1], name) > 0.75 or steps[-1].endswith(("...", "…")))
    return steps[:-1] if is_product else steps


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
