from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import FileCommand, add_output_option
from comparator.offline.offer_tables import read_identified, write_csv
from extraction.opinions import Sentiment, aspect_opinions, is_english, judge
from extraction.tables import Row

SIGNS = {Sentiment.POSITIVE: "+", Sentiment.NEGATIVE: "-"}


class Command(FileCommand):
    help = "Judge a table's review texts, and name what they praise or criticise."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="with id,text")
        add_output_option(parser)

    def handle(self, *args: Any, file: Path, output: Path | None, **options: Any) -> None:
        rows = read_identified(file, ["text"])
        write_csv(output, ["id", "sentiment", "aspects"], map(_cells, rows))


def _cells(row: Row) -> list[str]:
    if not is_english(row["text"]):
        return [row["id"], "", ""]
    opinions = aspect_opinions(row["text"]).items()
    aspects = ";".join(f"{aspect}:{SIGNS[said]}" for aspect, said in opinions)
    return [row["id"], judge(row["text"]), aspects]
