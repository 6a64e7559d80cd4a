"""The shop's own category path, from a page's breadcrumb trail."""

import re
from itertools import islice

from extraction.flow import plain
from extraction.page import Page
from extraction.reading.markup import Item, children, text
from extraction.reading.names import likeness
from extraction.words import exact_labels

_SEPARATOR = re.compile(r"\n|\s[>/»›|]\s|[»›]")
_SITE_ROOT = re.compile(r"\w+://[^/]*(?:/[a-z]{2}(?:[-_][a-zA-Z]{2})(?:/index\.html)?)?/?")
_MOST_STEPS = 20
_LONGEST_TRAIL = 500
_MOST_ELEMENTS = 1_500


def shown_breadcrumbs(page: Page) -> tuple[str, ...]:
    """The steps of the printed trail after the home page, including the last."""
    for trail in islice(page.root.iter("nav", "ol", "ul", "div", "p"), _MOST_ELEMENTS):
        names = f"{trail.get('class')} {trail.get('id')} {trail.get('aria-label')}"
        if "crumb" in names.lower() and 0 < page.flow.length(trail) < _LONGEST_TRAIL:
            steps, position = [], page.flow.span(trail)[0]
            for link in filter(page.flow.length, trail.iter("a")):
                position = page.flow.span(link)[1]
                if not _is_site_root(page, link.get("href", "")):
                    steps.append(page.flow.text_of(link))
            unlinked = page.flow.text[position : page.flow.span(trail)[1]]
            return without_home([*steps, *map(plain, _SEPARATOR.split(unlinked))])
    return ()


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
    steps = [step for step in (step.strip(" >/»›|") for step in steps) if step]
    while steps and "home" in exact_labels(steps[0]):
        steps.pop(0)
    return tuple(dict.fromkeys(steps))


def without_product(steps: tuple[str, ...], name: str) -> tuple[str, ...]:
    is_product = steps and (likeness(steps[-1], name) > 0.75 or steps[-1].endswith(("...", "…")))
    return steps[:-1] if is_product else steps
