"""The `PATH...` and `--urls` arguments of the commands that work on saved pages."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.core.management.base import CommandError, CommandParser

from comparator.core.commands import WrongCall, read_rows
from extraction.page import MAX_PAGE_BYTES, Page, PageRefused, parse_page

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")


@dataclass(frozen=True, slots=True)
class SavedPage:
    path: Path
    url: str

    def load(self) -> Page:
        """Raises CommandError, naming the file, if it cannot be read or is too large."""
        try:
            with self.path.open("rb") as file:
                body = file.read(MAX_PAGE_BYTES + 1)
            return parse_page(body, self.url, fetched_on=datetime.datetime.now(datetime.UTC).date())
        except OSError as error:
            raise CommandError(f"Cannot read {self.path}: {error.strerror}.") from error
        except PageRefused as error:
            raise CommandError(f"{self.path}: {error}") from error


class PatientLoader:
    """An unreadable page is reported and counts as empty, so that it does not stop the others."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._unread: set[Path] = set()

    def load(self, saved: SavedPage) -> Page:
        try:
            return saved.load()
        except CommandError as error:
            if saved.path not in self._unread:
                self._unread.add(saved.path)
                self._warn(str(error))
            return parse_page("", saved.url)

    def fail_if_any_was_unread(self) -> None:
        if self._unread:
            raise CommandError(f"{len(self._unread)} of the pages could not be read.")


def add_page_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="an HTML file, or a folder of them"
    )
    parser.add_argument(
        "--urls", type=Path, metavar="FILE", help="a CSV of file,url with each page's address"
    )


def find_pages(paths: Sequence[Path], urls: Path | None) -> list[SavedPage]:
    """Each page once, in the order given; a folder's pages by name."""
    addresses = _read_addresses(urls) if urls else {}
    files = dict.fromkeys(file for path in paths for file in _files(path))
    return [
        SavedPage(
            file, addresses.get(file.absolute().parts[-2:]) or addresses.get((file.name,), "")
        )
        for file in files
    ]


def by_folder(pages: Iterable[SavedPage]) -> list[list[SavedPage]]:
    """Pages in one folder come from one shop."""
    folders: dict[Path, list[SavedPage]] = {}
    for page in pages:
        folders.setdefault(page.path.absolute().parent, []).append(page)
    return list(folders.values())


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise WrongCall(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [path]
    files = [f for f in path.rglob("*") if f.suffix.lower() in PAGE_SUFFIXES and f.is_file()]
    if not files:
        raise WrongCall(f"The folder {path} holds no HTML files ({', '.join(PAGE_SUFFIXES)}).")
    return sorted(files)


def _read_addresses(path: Path) -> dict[tuple[str, ...], str]:
    addresses: dict[tuple[str, ...], str] = {}
    for row in read_rows(path, ("file", "url")):
        key = PurePosixPath(row["file"].replace("\\", "/")).parts[-2:]
        if addresses.setdefault(key, row["url"]) != row["url"]:
            raise CommandError(f"{path}: Line {row.line} gives {row['file']} a second address.")
    return addresses
