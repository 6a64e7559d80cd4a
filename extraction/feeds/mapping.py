"""Which column or path holds which field: guessed from the headings, corrected by an admin."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from extraction.feeds.headings import (
    INHERITED,
    LAST_RESORT,
    PRICES,
    Heading,
    read_heading,
    read_path,
    read_tax_note,
)
from extraction.feeds.items import Context
from extraction.feeds.states import looks_like, unclear_bad_news
from extraction.feeds.vocabulary import Format, known_formats, listed, squash

MAIN_FIELDS = {
    "name": "Name",
    "price": "Price",
    "sale_price": "Sale price",
    "old_price": "Former price",
    "currency": "Currency",
    "availability": "Availability",
    "stock": "Quantity in stock",
    "condition": "Condition",
    "shipping": "Shipping cost",
    "id": "Id of the row",
    "sku": "SKU",
    "gtin": "Barcode (GTIN)",
    "brand": "Brand",
    "size": "Size",
    "url": "Link to the page",
    "shop": "Shop or advertiser",
}
FIELDS = MAIN_FIELDS | {
    "paid_url": "Paid link",
    "cost": "Your own cost (only staff see it)",
    "in_stock": "In stock (yes or no)",
    "sold_out": "Sold out (yes or no)",
    "is_used": "Used (yes or no)",
    "for_sale": "For sale (yes or no)",
    "status": "Status",
    "delivery_time": "Delivery time (may say “sold out”)",
    "note": "Note (may say “sold out” or “used”)",
    "least_quantity": "Least quantity for the price",
    "mpn": "Part number (MPN)",
    "model": "Model, for a row without a name",
    "colour": "Colour",
    "variant": "Variant",
    "group": "Group of variants",
    "category": "Category",
    "image": "Picture",
    "description": "Description",
    "rating": "Rating",
    "review_count": "Number of reviews",
    "free_shipping_from": "Free shipping from",
    "sale_period": "Period of the sale",
    "sale_starts": "Start of the sale",
    "sale_ends": "End of the sale",
    "expires": "Expiry of the offer",
    "multipack": "Items in a multipack",
    "is_bundle": "Bundle (yes or no)",
    "installment": "Instalments",
    "subscription": "Subscription cost",
    "includes_tax": "Tax included (yes or no)",
    "price_is_from": "“From” price (yes or no)",
    "checked_at": "Time of reading",
    "held": "Price in doubt (yes or no)",
}
# These take the first filled one of several columns; shipping takes the cheapest.
_WITH_FALLBACKS = ("gtin", "category", "image", "description", "old_price", "currency")
_GROUPED = ("shipping", "free_shipping_from", "installment", "subscription")
_LONGEST_NAME = 150
_MEASURE = re.compile(r"[\d x.,]+(?:k?g|[mc]?l|oz|lb)", re.IGNORECASE)
_COLUMNS_NAMED = 12
_NO_FORMAT = Format("")

Samples = Mapping[str, Sequence[str]]  # some filled cells of each column, in the file's order


@dataclass
class FieldMap:
    """`fault` says why no offer can be read until the mapping is corrected."""

    samples: Samples
    is_tree: bool = False
    format: Format = _NO_FORMAT
    fields: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    fault: str = ""
    why_partial: str = ""  # the file has more offers than those that are read

    @property
    def read_column(self) -> Callable[[str], Heading]:
        return read_path if self.is_tree else read_heading

    def column(self, name: str) -> str:
        return next(iter(self.fields.get(name, ())), "")

    @property
    def name_column(self) -> str:
        """A row without a name is named by its brand, and its model or part number."""
        return self.column("name") or self.column("model") or self.column("mpn")

    @property
    def ignored(self) -> list[str]:
        used = {column for columns in self.fields.values() for column in columns}
        nested = (self.column(name).rpartition("/")[0] for name in _GROUPED if self.is_tree)
        parts = (INHERITED, *(f"{parent}/" for parent in nested if parent))
        return [c for c in self.samples if c not in used and not c.startswith(parts)]


def map_columns(samples: Samples, context: Context, is_tree: bool = False) -> FieldMap:
    """The guess for these columns, with the context's corrections and everything doubtful in it."""
    found = guess_fields(samples, context, is_tree)
    chosen = _correct(found, context.remembered, is_binding=False) | _correct(
        found, context.mapping
    )
    _check_prices(found, context, chosen)
    if not found.fault and not found.name_column:
        found.fault = _missing(found, "name")
    _warn_of_ignored(found)
    return found


def guess_fields(samples: Samples, context: Context, is_tree: bool = False) -> FieldMap:
    found = FieldMap(samples, is_tree)
    headings = {column: found.read_column(column) for column in samples}
    keys = {column: squash(column) for column in samples}
    found.format = _recognise({*keys.values(), *(f"={h.field}" for h in headings.values())})
    for name, wanted in found.format.fields.items():
        columns = [c for key in wanted for c in samples if _is_key(keys[c], key)]
        if columns or not wanted:
            found.fields[name] = columns if name in (*_WITH_FALLBACKS, "shipping") else columns[:1]
    taken = {column for columns in found.fields.values() for column in columns}
    candidates: dict[str, list[str]] = defaultdict(list)
    for column, heading in headings.items():
        name = _field_of(heading, samples[column])
        if name and column not in taken and name not in found.fields:
            candidates[name].append(column)
    for name, columns in candidates.items():
        columns.sort(key=lambda c: _likelihood(headings[c], samples[c], context))
        is_repeated = name == "shipping" and not is_tree
        twins = [c for c in columns if headings[c] == headings[columns[0]] and is_repeated]
        found.fields[name] = columns if name in _WITH_FALLBACKS else twins or columns[:1]
    _settle_prices(found)
    described = found.column("description")
    is_short = described and all(len(cell) < _LONGEST_NAME for cell in samples[described])
    if is_short and not found.column("name") and not found.column("model"):
        found.fields["name"] = found.fields.pop("description")[:1]
    found.fields = {name: columns for name, columns in found.fields.items() if columns}
    return found


def _recognise(keys: set[str]) -> Format:
    def has(wanted: str) -> bool:
        return wanted in keys or (wanted[-1] == "*" and any(_is_key(k, wanted) for k in keys))

    fitting = (f for f in known_formats() if any(all(map(has, one)) for one in f.signature))
    return next(fitting, _NO_FORMAT)


def _is_key(key: str, wanted: str) -> bool:
    return key.startswith(wanted[:-1]) if wanted[-1] == "*" else key == wanted


def _field_of(heading: Heading, cells: Sequence[str]) -> str:
    """`price/tax_included` is a flag and `Price (tax included)` a price: the cells tell which."""
    flags = listed("cells", "yes") | listed("cells", "no")
    if heading.field in PRICES and cells and all(squash(cell) in flags for cell in cells):
        return "includes_tax" if heading.tax == "gross" else ""
    if not heading.field and cells and all(map(read_tax_note, cells)):
        return "includes_tax"
    if heading.field == "stock" and any(map(_MEASURE.fullmatch, cells)):  # "Quantity: 500 g"
        return "size"
    return heading.field


def _likelihood(heading: Heading, cells: Sequence[str], context: Context) -> tuple[object, ...]:
    wanted_tax = "net" if context.adds_tax or heading.field == "cost" else "gross"
    return (
        heading.is_not_paid,
        heading.tax not in ("", wanted_tax),
        not cells and heading.field in ("name", "price"),
        heading.rank >= LAST_RESORT and not heading.tax,
        heading.tax != wanted_tax,
        bool(heading.sign) and heading.sign.upper() != context.currency,
        heading.rank,
    )


def _settle_prices(found: FieldMap) -> None:
    """A regular price is the former one beside a price, and otherwise the price itself."""
    fields = found.fields
    regular = fields.pop("regular_price", [])
    heading = found.read_column(found.column("price"))
    is_weak = heading.is_not_paid or (heading.rank >= LAST_RESORT and not heading.tax)
    if not found.column("price") or (is_weak and "price" not in found.format.fields):
        if regular:
            fields["price"], regular = regular, []
        elif found.column("sale_price"):
            fields["price"] = fields.pop("sale_price")
    fields["old_price"] = regular + fields.get("old_price", [])


def _correct(found: FieldMap, corrections: Mapping[str, str], is_binding: bool = True) -> set[str]:
    """Returns the fields that an admin chose. An empty column means that there is none."""
    by_spelling = {squash(column): column for column in reversed(list(found.samples))}
    chosen: set[str] = set()
    for name, typed in corrections.items():
        column = typed if typed in found.samples else by_spelling.get(squash(typed), "")
        if typed and not column:
            missing = f"There is no column '{typed[:100]}', which was chosen for {name}."
            if is_binding or name == "price":
                found.fault = f"{missing} The columns are: {_some(list(found.samples))}."
            else:
                found.warnings.append(missing)
            continue
        if name == "price" and found.fault.startswith("There is no column"):
            found.fault = ""  # the remembered one's
        for other in found.fields.keys() - chosen:
            if not {name, other} <= {"id", "sku", "mpn", "gtin"}:
                found.fields[other] = [c for c in found.fields[other] if c != column]
        found.fields[name] = [column] if column else []
        chosen.add(name)
    return chosen


def _check_prices(found: FieldMap, context: Context, chosen: set[str]) -> None:
    for name in ("old_price", "sale_price", "price"):
        for column in list(found.fields.get(name, ())):
            doubt = _price_doubt(found.read_column(column), context)
            said = f"The column '{column}' {doubt}."
            if doubt and name in chosen:
                found.warnings.append(f"{said} It is read all the same, as chosen.")
            elif doubt:
                found.fields[name] = [c for c in found.fields[name] if c != column]
                if name == "price":
                    found.fault = found.fault or f"{said} If it is right, choose it as the price."
    column = found.column("price")
    if found.fault or "price" in chosen or "price" in found.format.fields:
        return
    heading = found.read_column(column)
    likelihood = _likelihood(heading, found.samples.get(column, ()), context)[:-1]
    rivals = [
        other
        for other in found.ignored
        if replace(found.read_column(other), sign=heading.sign) == heading
        and _likelihood(found.read_column(other), found.samples[other], context)[:-1] == likelihood
    ]
    if not column and (cost := found.column("cost")):
        found.fault = (
            f"No column was recognised as the price. '{cost}' may be what the shop pays."
            " If it is what shoppers pay, choose it as the price."
        )
    elif not column:
        # A list of shops' articles without prices is worth matching, unless a price was overlooked.
        if not found.column("shop") or _resembling(found, "price"):
            found.fault = _missing(found, "price")
    elif rivals:
        found.fault = f"Both '{column}' and '{rivals[0]}' may be the price. Choose one."
        found.fields["price"] = []
    elif heading.rank >= LAST_RESORT:
        found.warnings.append(f"'{column}' is read as the price. Check that shoppers pay it.")


def check_untaxed_note(found: FieldMap, context: Context, where: str) -> str:
    """For a title or note which says that prices are without tax. Returns the fault, if any."""
    if context.adds_tax or found.read_column(found.column("price")).tax:
        return ""
    said = f"{where} says that the prices are without tax, and the shop has no tax rate to add."
    if not context.is_price_chosen:
        return f"{said} If they are right, choose their column as the price."
    if not any("says that the prices" in warning for warning in found.warnings):
        found.warnings.append(f"{said} They are read all the same, as chosen.")
    return ""


def _price_doubt(heading: Heading, context: Context) -> str:
    if heading.field == "cost":
        return "may be what the shop pays, which shoppers would then see"
    if heading.is_not_paid:
        return "may not be what anyone pays for one item"
    if heading.tax == "net" and not context.adds_tax:
        return "is without tax, and the shop has no tax rate to add"
    if heading.tax == "gross" and context.adds_tax:
        return "includes tax, to which the shop's tax rate would be added"
    return ""


def _missing(found: FieldMap, name: str) -> str:
    return f"No column was recognised as the {name}. Choose one of: {_some(list(found.samples))}."


def _warn_of_ignored(found: FieldMap) -> None:
    kinds = {"a price": "price", "stock": "stock", "a condition": "condition"}
    alike = {words: _resembling(found, kind) for words, kind in kinds.items()}
    if found.column("sale_price") and not (
        found.column("sale_ends") or found.column("sale_period")
    ):
        alike["a sale's date"] = [c for c in found.ignored if looks_like("date", found.samples[c])]
    for words, columns in alike.items():
        if columns:
            named = ", ".join(f"'{column}'" for column in columns)
            found.warnings.append(f"Ignored, though it looks like {words}: {named}.")
    for column in filter(None, map(found.column, ("note", "delivery_time"))):
        if cell := unclear_bad_news(found.samples[column]):
            found.warnings.append(f"'{cell}' in '{column}' is not read as stock or a condition.")


_KINDS = {
    "price": (*PRICES, "least_quantity"),
    "stock": ("availability", "in_stock", "stock", "sold_out", "status", "for_sale"),
    "condition": ("condition", "is_used"),
}


def _resembling(found: FieldMap, kind: str) -> list[str]:
    """The ignored columns whose heading or cells are of this kind."""
    stems = listed("headings", f"like_{kind}")
    return [
        column
        for column in found.ignored
        if any(stem in squash(column) for stem in stems)
        or found.read_column(column).field in _KINDS[kind]
        or looks_like(kind, found.samples[column])
    ]


def _some(columns: list[str]) -> str:
    shown = [column[:60] for column in columns if not column.startswith(INHERITED)]
    return ", ".join(shown[:_COLUMNS_NAMED]) + ", …" * (len(shown) > _COLUMNS_NAMED)
