"""Labelled facts in the product's own text: specification tables and "Label: value" lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from extraction.flow import parent, plain
from extraction.identifiers import read_gtin
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.words import exact_labels, fold, labels, name_words, read_condition
from extraction.words.styling import lineage

_RUN = r"[^\x1e\x1f\n]"
_LABEL_BEFORE_COLON = re.compile(r"[\x1e\x1f]?([^\x1e\x1f\n:,;|·]{2,36})")  # on reversed text
_VALUE_AFTER_COLON = re.compile(rf"[:：]\s?({_RUN}{{1,120}})")
_LABELLED_CODE = re.compile(
    r"(?:^|(?<=[\x1e\x1f|·(]))\s?([^\W\d][^\d\x1e\x1f:|·(]{1,24}?)[\s#]{1,3}([A-Z\d][A-Z\d./-]{3,24})(?!\w)"
)
_CODE = re.compile(r"#?\s?(\w[\w./+-]*(?: [A-Z\d][A-Z\d./-]*(?!\w))*)")
_FACT_NAMES = frozenset(["brand", "sku", "gtin", "mpn", "colour", "condition"])
_BY_BRAND = re.compile(r"(?:by|von|par|door|di)[\x1e\x1f]([^\x1e\x1f]{2,40})$")
_BRAND_CLASSES = frozenset(["brand", "vendor", "manufacturer"])
_MOST_ROWS = 400
_MOST_COLONS = 600
_LONGEST_LABEL, _LONGEST_VALUE = 80, 500
_REACH = 700


def read_specs(layout: Layout) -> dict[str, str]:
    """The rows of two-column tables and definition lists that belong to the product."""
    flow = layout.flow
    specs: dict[str, str] = {}
    for row in islice(layout.page.root.iter("tr", "dt"), _MOST_ROWS):
        is_term = row.tag == "dt"
        cells = (
            [row, *islice(row.itersiblings("*"), 1)]
            if is_term
            else list(row.iterchildren("th", "td"))
        )
        if len(cells) != 2 or cells[1].tag == "th":
            continue
        label, value = cells
        if not (
            1 < flow.length(label) < _LONGEST_LABEL and 1 < flow.length(value) < _LONGEST_VALUE
        ):
            continue
        is_own = layout.zones_at(flow.span(label)[0]).isdisjoint(ELSEWHERE)
        if is_own and not layout.prices_within(value) and value.find(".//select") is None:
            name = flow.text_of(label).rstrip(" :")
            if any(map(str.isalpha, name)):
                specs.setdefault(name, flow.text_of(value))
    return specs


def read_facts(layout: Layout, specs: dict[str, str]) -> dict[str, list[tuple[str, str]]]:
    """The brands, codes, colours and conditions, likeliest first, with the text that says so."""
    facts = labelled_facts([*_near_title(layout), *specs.items(), *_after_colons(layout)])
    if "brand" not in facts and (brand := _brand_beside_title(layout)):
        facts["brand"] = [(brand, brand)]
    return facts


def labelled_facts(pairs: Iterable[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
    """As `read_facts`, from labels with their values."""
    facts: dict[str, list[tuple[str, str]]] = {}
    for label, stated in pairs:
        for name in exact_labels(label) & _FACT_NAMES:
            if value := _fact_value(name, label, stated.strip()):
                facts.setdefault(name, []).append((value, f"{label.strip()}: {stated.strip()}"))
    return facts


def _brand_beside_title(layout: Layout) -> str | None:
    """A few words next to the title that are styled as a brand, or link and open the name."""
    for position, line in layout.lines(layout.title_start - 60, layout.title_end + 100):
        words = plain(line)
        if 1 < len(words) <= 30 and words != layout.name and not labels(words):
            element = layout.flow.element_at(position)
            is_named = any(name_words(each) & _BRAND_CLASSES for each in lineage(element, 1))
            opens_name = element.tag == "a" and fold(layout.name).startswith(f"{fold(words)} ")
            is_category = parent(element).tag == "li"
            if (is_named or (opens_name and not is_category)) and layout.is_own(position):
                return words
    return None


def _fact_value(name: str, label: str, stated: str) -> str | None:
    if name == "gtin":
        return read_gtin(f"{label} : {stated}")
    if name == "condition":
        return read_condition(stated[:30])
    if name in ("sku", "mpn"):
        code = _CODE.match(stated)
        is_code = code and len(code[1]) > 2 and any(map(str.isdigit, code[1]))
        return code[1].rstrip(".") if code and is_code else None
    is_name = 1 < len(stated) <= 40 and not stated.endswith(":") and not exact_labels(stated)
    return stated if is_name and any(map(str.isalpha, stated)) else None


def _after_colons(layout: Layout) -> list[tuple[str, str]]:
    """Labelled values anywhere in the product's own text, the nearest to the title first."""
    text = layout.flow.text
    found = []
    for colon in islice(re.finditer("[:：]", text), _MOST_COLONS):
        position = colon.start()
        backwards = _LABEL_BEFORE_COLON.match(text[max(position - 38, 0) : position][::-1])
        if backwards and exact_labels(label := backwards[1][::-1]) & _FACT_NAMES:
            value = _VALUE_AFTER_COLON.match(text, position)
            if value and layout.zones_at(position).isdisjoint(ELSEWHERE):
                found.append((layout.distance(position), label, value[1]))
    return [(label, value) for _, label, value in sorted(found)]


def _near_title(layout: Layout) -> Iterator[tuple[str, str]]:
    """Facts without a colon, as in "Model BD-1220" and "by Acme"."""
    lines = list(layout.lines(layout.title_end, layout.title_end + _REACH))
    for number, (position, line) in enumerate(lines):
        is_labelled = labels(line[:100]) & _FACT_NAMES
        pairs = _LABELLED_CODE.findall(line[:100]) if is_labelled else []
        if number < 2 and (maker := _BY_BRAND.match(line)):
            pairs.append(("brand", maker[1]))
        if len(line) < 30 and number + 1 < len(lines) and exact_labels(line) & {"sku", "gtin"}:
            pairs.append((plain(line).rstrip(":"), plain(lines[number + 1][1])))

        if pairs and layout.is_own(position):
            yield from pairs
