"""Random offers in each format, cut anywhere: nothing is stored that the whole file lacks."""

import bz2
import csv
import gzip
import io
import json
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from django.db import transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree

from comparator.catalogue.models import Offer
from comparator.imports.importing import Order, import_file

pytestmark = pytest.mark.django_db

FIELDS = ("name", "price", "currency", "availability", "condition")
NAMES = st.text('abcéž ,;"', max_size=8).map(lambda text: " ".join(f"Fern {text}x".split()))
OFFERS = st.lists(
    st.tuples(
        NAMES,
        st.decimals(Decimal("0.01"), 5000, places=2),
        st.sampled_from(["EUR", "GBP"]),
        st.sampled_from(["in_stock", "out_of_stock", "preorder"]),
        st.sampled_from(["new", "used", "refurbished"]),
    ),
    min_size=2,
    max_size=4,
    unique_by=lambda offer: offer[0],
)


def delimited(records, separator=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], delimiter=separator)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode()


def xml(records):
    root = etree.Element("products")
    for record in records:
        element = etree.SubElement(root, "product")
        for name, value in record.items():
            etree.SubElement(element, name).text = str(value)
    return etree.tostring(root)


def workbook(records):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (records[0], *(record.values() for record in records)):
        book.active.append(list(row))
    book.save(saved)
    return saved.getvalue()


def zipped(records):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("feed.csv", delimited(records))
    return packed.getvalue()


SEALED = {
    "xml": xml,
    "json": lambda records: json.dumps({"items": records}, default=str).encode(),
    "xlsx": workbook,
    "gzip": lambda records: gzip.compress(delimited(records)),
    "bzip2": lambda records: bz2.compress(delimited(records)),
    "zip": zipped,
}
LINED = {
    "csv": delimited,
    "tsv": lambda records: delimited(records, "\t"),
    "jsonl": lambda records: "\n".join(json.dumps(r, default=str) for r in records).encode(),
}


def stored(data):
    with transaction.atomic():
        outcome = import_file(data, "Pots", Order(currency="USD"))
        offers = set(Offer.objects.values_list(*FIELDS))
        transaction.set_rollback(True)
    return offers, outcome


def written(write, offers, columns):
    return write([{name: offer[FIELDS.index(name)] for name in columns} for offer in offers])


@pytest.mark.parametrize("write", SEALED.values(), ids=SEALED)
@settings(max_examples=5, phases=[Phase.generate])
@given(OFFERS, st.permutations(FIELDS), st.randoms(use_true_random=False))
def test_a_format_with_an_end_is_stored_whole_or_not_at_all(write, offers, columns, random):
    data = written(write, offers, columns)

    assert stored(data)[0] == set(offers)
    for cut in (len(data) - 1, *(random.randrange(len(data)) for _ in range(5))):
        found, outcome = stored(data[:cut])
        assert (found, outcome.complete) == (set(), False)


@pytest.mark.parametrize("write", LINED.values(), ids=LINED)
@settings(max_examples=10, phases=[Phase.generate])
@given(OFFERS, st.permutations(FIELDS), st.randoms(use_true_random=False))
def test_lines_that_are_cut_give_only_whole_offers_or_name_the_cell(write, offers, columns, random):
    """A name that is cut looks like any other, and so does the only row's price."""
    data = written(write, offers, columns)

    assert stored(data)[0] == set(offers)
    for cut in (*range(len(data) - 8, len(data)), *(random.randrange(len(data)) for _ in range(5))):
        found, outcome = stored(data[:cut])
        if not found <= set(offers):
            assert columns[-1] == "name" or len(found) == 1
            assert f"Check that '{columns[-1]}' in line" in outcome.warnings[-1]
