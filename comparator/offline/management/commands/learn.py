import json
from typing import Any

from django.core.management.base import CommandError, CommandParser

from comparator.core.commands import FileCommand, add_output_option, open_output
from comparator.offline.saved_pages import add_page_arguments, find_pages
from extraction.reading import read_page
from extraction.shop_reader.batches import spread
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.learners import LEARNERS
from extraction.wrappers.learning import METHODS, Sample, learn_wrapper


class Command(FileCommand):
    help = "Learn a wrapper from saved product pages of one template."

    def add_arguments(self, parser: CommandParser) -> None:
        add_page_arguments(parser)
        parser.add_argument("--method", choices=LEARNERS, default=METHODS[0], help="the learner")
        parser.add_argument(
            "--show", action="store_true", help="print the expression or schema on standard error"
        )
        add_output_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        saved = find_pages(options["paths"], options["urls"])
        pages = [saved[number].load() for number in spread(range(len(saved)))]
        samples = [Sample(page, read_page(page)) for page in pages]
        try:
            wrapper = learn_wrapper(samples, options["method"])
        except WrapperError as error:
            raise CommandError(str(error)) from error
        with open_output(options["output"]) as output:
            output.write(json.dumps(wrapper.to_json(), indent=1).encode() + b"\n")
        if options["show"]:
            self.warn(wrapper.describe())
        self.warn(f"Learned slots for: {', '.join(wrapper.fields)}.")
