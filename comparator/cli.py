"""The command line: `comparator ARGS`, `./run ARGS` and `python manage.py ARGS`."""

import atexit
import gc
import os
import sys

import django
from django.core import management
from django.db import OperationalError

from comparator.core.database import explain_failure

EXIT_WRONG_CALL = 2
EXIT_INTERRUPTED = 130


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "comparator.settings")
    # Our matrices and suffix arrays are small: more threads only burn CPU that the crawler needs.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # A crawl makes millions of short-lived objects and few cycles, so collect less often.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)  # or Python searches every object for cycles as it exits
    arguments = sys.argv[1:] or ["serve"]
    django.setup()
    name = arguments[1] if arguments[0] == "help" and arguments[1:] else arguments[0]
    if name in ("help", "--help", "-h"):
        print(command_list())
    elif name not in management.get_commands():
        print(f"There is no command '{name}'.\n\n{command_list()}", file=sys.stderr)
        sys.exit(EXIT_WRONG_CALL)
    else:
        try:
            management.execute_from_command_line(["comparator", *arguments])
        except KeyboardInterrupt:
            sys.exit(EXIT_INTERRUPTED)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os._exit(0)
        except OperationalError as error:
            sys.exit(explain_failure(error))


def command_list() -> str:
    lines = [
        f"  {name:13}{management.load_command_class(app, name).help}"
        for name, app in sorted(management.get_commands().items())
        if app.startswith("comparator.")
    ]
    footer = "`help COMMAND` lists a command's options. Django's own commands work too."
    return "\n".join(["Commands:", *lines, "", footer])
