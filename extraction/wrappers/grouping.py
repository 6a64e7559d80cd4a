"""Which pages share a template, and which are the same page at two addresses."""

import hashlib
import zlib
from collections.abc import Sequence

from lxml import etree

from extraction.page import Page
from extraction.wrappers.tokens import UNREAD_TAGS, Kind, name_with_class, tokenise

SAME_TEMPLATE = 0.7
SKETCH_SIZE = 256
COMPARED_MEMBERS = 8
MAX_MODELS = 200

Fingerprint = list[int]


def template_fingerprint(page: Page) -> Fingerprint:
    """A bottom-k sketch of the page's distinct (grandparent, parent, child) tag names."""
    features, above = set(), ["", ""]
    walk = etree.iterwalk(page.root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            above.pop()
            continue
        name = name_with_class(tag := str(element.tag), element.get("class"))
        if tag in UNREAD_TAGS:
            walk.skip_subtree()
        else:
            features.add((above[-2], above[-1], name))
        above.append(name)
    # The root has no parent, and its children have no grandparent.
    texts = (f"{top} {middle} {name}" if middle else f" {name}" for top, middle, name in features)
    hashes = {zlib.crc32(text.encode()) for text in texts}
    return sorted(hashes)[:SKETCH_SIZE]


def similarity(one: Fingerprint, other: Fingerprint) -> float:
    """The estimated share of the two pages' features that both have, from 0 to 1."""
    both = set(one).intersection(other)
    if (either := len(one) + len(other) - len(both)) > SKETCH_SIZE:
        both.intersection_update(sorted({*one, *other})[:SKETCH_SIZE])
    return len(both) / min(max(either, 1), SKETCH_SIZE)


def closest_template(fingerprint: Fingerprint, known: Sequence[Fingerprint]) -> int | None:
    """The index of the most similar known fingerprint, if it is of the same template."""
    scores = [similarity(fingerprint, other) for other in known]
    best = max(scores, default=0.0)
    return scores.index(best) if best >= SAME_TEMPLATE else None


def group_by_template(fingerprints: Sequence[Fingerprint]) -> list[list[int]]:
    """The fingerprints' indexes, grouped by template, the largest group first."""
    groups: list[list[int]] = []
    models: list[Fingerprint] = []
    model_groups: list[list[int]] = []
    for index, fingerprint in enumerate(fingerprints):
        closest = closest_template(fingerprint, models)
        group = [] if closest is None else model_groups[closest]
        if not group:
            groups.append(group)
        group.append(index)
        if len(group) <= COMPARED_MEMBERS and len(models) < MAX_MODELS:
            models.append(fingerprint)
            model_groups.append(group)
    return sorted(groups, key=len, reverse=True)


def content_fingerprint(page: Page) -> str:
    """Equal for pages with the same text, whatever their addresses, scripts and attributes."""
    texts = (token.key for token in tokenise(page.root) if token.kind is Kind.TEXT)
    return hashlib.blake2b("\n".join(texts).encode(), digest_size=16).hexdigest()
