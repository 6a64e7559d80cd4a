import os
import sys

from django.conf import settings

from comparator.core.commands import FileCommand


class Command(FileCommand):
    help = "Run the tests. Further arguments go to pytest."

    def run_from_argv(self, argv: list[str]) -> None:
        if not (settings.PROJECT_DIR / "tests").is_dir():
            sys.exit("The tests are not installed. Run `./run test` in a checkout.")
        os.chdir(settings.PROJECT_DIR)
        del os.environ["DJANGO_SETTINGS_MODULE"]  # it would outrank the tests' own settings
        os.execv(sys.executable, [sys.executable, "-m", "pytest", *argv[2:]])
