import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def run(tmp_path):
    def run(command, table):
        (tmp_path / "in.csv").write_text(table)
        call_command(command, tmp_path / "in.csv", output=tmp_path / "out.csv")
        return (tmp_path / "out.csv").read_text().splitlines()

    return run


def test_match_gives_every_offer_a_product_in_the_order_of_the_file(run):
    table = (
        "ID;Shop;Name;Price;Currency\n"
        "z;north;Haldor HK-3300 Kettle;29,90;EUR\n"
        "m;north;Haldor HT-5100 Toaster;;\n"
        "a;south;Kettle Haldor HK3300;31,00;EUR\n"
    )
    assert run("match", table) == ["id,product", "z,1", "m,2", "a,1"]


def test_match_warns_about_a_price_that_it_cannot_read(run, capsys):
    assert run("match", "id,shop,name,price\n1,north,Kettle,on request\n")[1:] == ["1,1"]
    assert "Line 2: 'on request' is not an amount" in capsys.readouterr().err


def test_attributes_prints_a_row_for_each_offer(run):
    assert run("attributes", "id,name\n1,Datum DS-9800X 500GB Drive Black\n2,\n") == [
        "id,brand,model,capacity,colour,pack_size,total,unit",
        "1,Datum,DS-9800X,500 GB,black,,,",
        "2,,,,,,,",
    ]


@pytest.mark.parametrize("command", ["match", "attributes"])
@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,shop,name\n1,north,Kettle\n1,south,Toaster\n", "Lines 2 and 3 have the id '1'"),
        ("id,shop,name\n,north,Kettle\n", "Line 2 has no id"),
        ("id,shop\n1,north\n", "no header row with the columns id, .*name"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(run, command, table, message):
    with pytest.raises(CommandError, match=message):
        run(command, table)
