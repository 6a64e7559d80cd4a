import re
from pathlib import Path

from tests.extraction.wrappers.lists.shop_pages import card, cards, listing

MANUAL = Path(__file__).parents[4] / "docs/library.md"


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    (tmp_path / "first.html").write_text(listing(cards(range(5))).html, encoding="utf-8")
    (tmp_path / "last.html").write_text(listing(card(5)).html, encoding="utf-8")
    monkeypatch.chdir(tmp_path)

    exec(re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1], {})

    assert capsys.readouterr().out == "Copper Kettle 5 15.50 GBP\n"
