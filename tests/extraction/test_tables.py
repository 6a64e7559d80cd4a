import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.tables import TableError, open_table, read_table, workbooks
from extraction.tables.text import SEPARATORS


def names_and_prices(data):
    return [(row["name"], row["price"]) for row in read_table(data, ["name", "price"])]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "name,price\nCafé mug,4.5\n".encode(),
        "Name;PRICE\r\nCafé mug;4.5\r\n;\r\n".encode("utf-8-sig"),
        "name\tprice\nCafé mug\t4.5".encode("utf-16"),
        "name|price\rCafé mug|4.5\r".encode(),
        "sep=;\nSpring list\n\n;name;Price (EUR);\n\n;Café mug;4.5;\n".encode(),
        ' name , price \n "Café mug" , 4.5 \n'.encode(),
        "name,price\nCafé mug,4.5\nname,price\n".encode(),
        workbook([["Notes"]], [["Spring list"], [], ["Name", "Price"], ["Café mug", 4.5]]),
    ],
    ids=range(8),
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert names_and_prices(data) == [("Café mug", "4.5")]


@given(
    st.lists(st.text('ab ,;\t|"\n', max_size=8).map(lambda text: f"x{text}x"), max_size=6),
    st.sampled_from(SEPARATORS),
)
def test_any_cells_survive_any_separator(names, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "price"), *((n, "1") for n in names)])

    assert names_and_prices(text.getvalue().encode()) == [(name, "1") for name in names]


def test_rows_know_their_line_in_the_file():
    rows = read_table(b'Title\nname,price\n"two\nlines",1\n\nlast,2\n', ["name", "price"])

    assert [row.line for row in rows] == [3, 6]


def test_an_open_quote_costs_only_its_own_row():
    rows = open_table(b'name,price\n"mug,1\nbowl,2\n"jug, tall",3\n', ["name"]).rows

    assert [(row.line, bool(row.problem), row["price"]) for row in rows] == [
        (2, True, ""),
        (3, False, "2"),
        (4, False, "3"),
    ]


def test_endless_open_quotes_stop_the_reading():
    with pytest.raises(TableError, match="Too many quotation marks"):
        names_and_prices(b"name,price\n" + b'"x,1\n' * 501)


def test_workbook_numbers_have_no_binary_noise():
    data = workbook([["name", "price"], [4006381333931, 0.1 + 0.2]])

    assert names_and_prices(data) == [("4006381333931", "0.3")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"name\nmug", "no header row with the columns name, price"),
        (b"name,price,Price\nmug,1,2", "'price' twice"),
        (b"name,price\nmug,4,50\n", "Line 2: It has more cells"),
        (b"name,price,brand\nmug,1,Fern\njug,15", "middle of line 3"),
        (b'name,price\nmug,1\n"jug,\ntall', "line 3 is never closed"),
        (b"PK\x03\x04 cut short", "not a readable XLSX"),
        (b"\xd0\xcf\x11\xe0", "Save it as XLSX"),
    ],
)
def test_an_unreadable_table_names_the_cause(data, message):
    with pytest.raises(TableError, match=message):
        names_and_prices(data)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_TABLE_BYTES", 10_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 20_000)

    with pytest.raises(TableError, match="unpacks to more"):
        names_and_prices(packed.getvalue())


@pytest.mark.parametrize("price", ["1,299.00", "$1,299", "4,90 EUR"])
def test_a_price_cut_at_its_comma_is_refused_though_the_cell_pushed_out_is_empty(price):
    with pytest.raises(TableError, match="Line 3: It has more cells"):
        names_and_prices(f"name,price,brand\nMug,5,Norvik,\nTV,{price},\n".encode())
