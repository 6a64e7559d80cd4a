"""Whether a list of records holds the variants of the page's product, or something else."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from extraction.reading.names import likeness
from extraction.variants.product_page import ProductPage
from extraction.variants.record_options import Options
from extraction.variants.records import NAME_KEYS, SHORTEST_ID, RecordList, first_text, record_id
from extraction.variants.words import comparable

_SAME_NAME, _OTHER_NAME = 0.85, 0.7
_MOST_AGREE = 0.6


@dataclass(frozen=True, slots=True)
class Ties:
    """What ties the records to the page."""

    ownership: int  # -1: listed under another product, 1: probably under this one, 2: surely
    is_in_form: bool  # the product's form sends one of their ids
    is_in_controls: bool  # its controls offer their option values

    @property
    def strength(self) -> int:
        """1 is enough if a price agrees with the page's too, and 2 is sure."""
        if self.ownership < 0:
            return int(self.is_in_form)
        return self.ownership + 2 * self.is_in_form + self.is_in_controls


def find_ties(
    listed: RecordList, options: list[Options], is_from_titles: bool, seen: ProductPage
) -> Ties | None:
    """None for records that need not be variants at all: products, sellers or add-ons."""
    ownership = _ownership(listed, seen)
    values = {comparable(value) for chosen in options for value in chosen.values()}
    is_in_controls = len(values & seen.control_words) > len(values) * _MOST_AGREE
    if not (listed.is_named_variants or is_in_controls):
        if is_from_titles or len(values & seen.shown_words) <= len(values) * _MOST_AGREE:
            return None
    elif is_from_titles and listed.name == "offers" and not is_in_controls:
        is_sized = any(re.search(r"\d", value) for value in values)
        if not (is_sized or values <= seen.shown_words):
            return None
    ids = {*map(record_id, listed.records), *listed.keys, first_text(listed.holder, "productId")}
    is_sent = any(len(each or "") >= SHORTEST_ID for each in ids & seen.form_values)
    # Where a script fills the controls, their values cannot agree with anything.
    return Ties(ownership, is_sent and listed.is_named_variants, is_in_controls or listed.is_matrix)


def url_slug(url: str) -> str:
    return unquote(re.split("[?#]", url)[0].rstrip("/").rpartition("/")[2]).casefold()


def _ownership(listed: RecordList, seen: ProductPage) -> int:
    slugs = {url_slug(seen.page.url), url_slug(seen.page.canonical or "")} - {""}
    slug = url_slug(first_text(listed.owner, "handle", "slug", "urlpart", "url") or "")
    name = first_text(listed.owner, *NAME_KEYS)
    alike = likeness(name, seen.name) if name and seen.name else None
    is_elsewhere = bool(slug and slugs) and slug not in slugs
    if slug in slugs and (listed.is_owned or alike is None or alike > 0.5):
        return 2
    if alike is not None and alike >= _SAME_NAME:
        return (1 if alike == 1 else 0) if is_elsewhere else 2 if alike == 1 else 1
    if listed.is_owned and (is_elsewhere or (alike is not None and alike < _OTHER_NAME)):
        return -1
    title = (first_text(listed.records[0], *NAME_KEYS) or "").casefold()
    return 1 if seen.name and title.startswith(seen.name.casefold()) else 0
