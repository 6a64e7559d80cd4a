"""A folder of saved pages, offered through the fetcher's interface."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from crawling.failures import Cause, FetchError
from crawling.fetcher import Fetcher, Form, Reply

FOLDER_ORIGIN = "http://saved-pages.invalid"

_PAGE_ENDINGS = (".html", ".htm", ".xhtml")


class FolderFetcher(Fetcher):
    """Answers from the pages under one folder, and never uses the network."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder.resolve()

    def addresses(self) -> Iterator[str]:
        for path in sorted(self._folder.rglob("*")):
            if self._is_page(path):
                name = path.relative_to(self._folder).as_posix()
                yield f"{FOLDER_ORIGIN}/{quote(name, errors='surrogateescape')}"

    def _is_page(self, path: Path) -> bool:
        is_inside = path.resolve().is_relative_to(self._folder)
        return is_inside and path.suffix.lower() in _PAGE_ENDINGS and path.is_file()

    def _request(
        self,
        url: str,
        form: Form | None,
        headers: Mapping[str, str] | None,
        max_bytes: int,
        truncate: bool,
    ) -> Reply:
        path = self._folder / unquote(urlsplit(url).path, errors="surrogateescape").lstrip("/")
        try:
            if not self._is_page(path):
                return Reply(url, 404)
            if path.stat().st_size > max_bytes:
                message = f"{path.name} is larger than the limit of {max_bytes:,} bytes."
                raise FetchError(Cause.TOO_LARGE, message)
            return Reply(url, 200, body=path.read_bytes())
        except (OSError, ValueError) as error:
            raise FetchError(Cause.BAD_ADDRESS, f"Cannot read {path.name}: {error}.") from error
