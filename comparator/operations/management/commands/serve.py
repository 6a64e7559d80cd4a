from contextlib import AbstractContextManager

from comparator.operations.children import supervised_worker
from comparator.operations.management.commands import web


class Command(web.Command):
    help = "Start the web site, the worker and the scheduler. This is the default."

    def companions(self) -> AbstractContextManager[None]:
        return supervised_worker()
