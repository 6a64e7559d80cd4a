"""The shop's own category path, from a page's breadcrumb trail."""

import re
from itertools import islice

from extraction.flow import plain
from extraction.page import Page
from extraction.reading.names import likeness
from extraction.words import exact_labels

_SEPARATOR = re.compile(r"\n|\s[>/»›|]\s|[»›]")
_SITE_ROOT = re.compile(r"\w+://[^/]*/?")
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
                if not _SITE_ROOT.fullmatch(page.absolute(link.get("href", "")) or ""):
                    steps.append(page.flow.text_of(link))
            unlinked = page.flow.text[position : page.flow.span(trail)[1]]
            return without_home([*steps, *map(plain, _SEPARATOR.split(unlinked))])
    return ()


def without_home(steps: list[str]) -> tuple[str, ...]:
    steps = [step for step in (step.strip(" >/»›|") for step in steps) if step]
    while steps and "home" in exact_labels(steps[0]):
        steps.pop(0)
    return tuple(steps)


def without_product(steps: tuple[str, ...], name: str) -> tuple[str, ...]:
    is_product = steps and (likeness(steps[-1], name) > 0.75 or steps[-1].endswith(("...", "…")))
    return steps[:-1] if is_product else steps
