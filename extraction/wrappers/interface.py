"""What every learned wrapper offers, and the versioned form in which it is stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, Self, TypeVar

from extraction.page import Page

_FORMAT = "trinity-comparator/{kind}"

Json = dict[str, Any]
Result = TypeVar("Result", covariant=True)


class WrapperError(ValueError):
    """A wrapper cannot be learned from these pages, or a stored one cannot be opened."""


class Wrapper(Protocol[Result]):
    @property
    def method(self) -> str:
        """The learner that made it."""

    def apply(self, page: Page) -> Result:
        """What the page holds in the slots; nothing for a page of another template."""

    def describe(self) -> str:
        """The learned expression or schema, for people to read."""

    def to_json(self) -> Json: ...

    @classmethod
    def from_json(cls, data: object) -> Self:
        """Raises WrapperError if the data is damaged or from a newer version."""


def stamp(kind: str, body: Json, version: int = 1) -> Json:
    return {"format": _FORMAT.format(kind=kind), "version": version, **body}


@contextmanager
def opened(data: object, kind: str, newest: int = 1) -> Iterator[Json]:
    """Check what `stamp` wrote, and report a failure to decode the rest as damage."""
    if not isinstance(data, dict) or data.get("format") != _FORMAT.format(kind=kind):
        raise WrapperError(f"This is not a saved {kind}.")
    version = data.get("version")
    if not isinstance(version, int) or version < 1:
        raise WrapperError(f"The saved {kind} is damaged: it has no version number.")
    if version > newest:
        raise WrapperError(
            f"The {kind} was saved in format {version}, and this program reads up to format "
            f"{newest}. Upgrade the program, or learn it again."
        )
    try:
        yield data
    except KeyError as error:
        raise WrapperError(f"The saved {kind} is damaged: {error} is missing.") from error
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise WrapperError(f"The saved {kind} is damaged: {error}.") from error


Checked = TypeVar("Checked")


def expect(kind: type[Checked], value: object) -> Checked:
    """A stored value, if it has the type that it should."""
    if not isinstance(value, kind):
        raise TypeError(f"found {type(value).__name__} in place of {kind.__name__}")
    return value


def expect_strings(value: object) -> tuple[str, ...]:
    return tuple(expect(str, item) for item in expect(list, value))
