import json

import pytest
from django.core.management import CommandError, call_command

from extraction.page import MAX_PAGE_BYTES


def test_each_form_of_a_saved_page_gets_a_line(tmp_path):
    (tmp_path / "home.html").write_text(
        '<form action="/search"><input name="q"></form> <p>Jug €12, mug €8, urn €40</p>'
        '<form method="post"><input name="email"><input type="password" name="pw"></form>',
        encoding="utf-8",
    )

    call_command("forms", tmp_path, output=tmp_path / "out")

    search, login = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert (search["searchable"], search["shopping"], search["query_field"]) == (True, True, "q")
    assert (login["searchable"], login["file"]) == (False, str(tmp_path / "home.html"))


def test_an_oversized_page_fails_the_run_but_not_the_other_pages(tmp_path, capsys):
    (tmp_path / "big.html").write_bytes(b" " * (MAX_PAGE_BYTES + 1))
    (tmp_path / "home.html").write_text('<form action="/search"><input name="q"></form>')

    with pytest.raises(CommandError, match="1 of the pages"):
        call_command("forms", tmp_path, output=tmp_path / "out")

    assert "big.html: The page is larger" in capsys.readouterr().err
    assert json.loads((tmp_path / "out").read_text())["query_field"] == "q"
