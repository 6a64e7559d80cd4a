from collections.abc import Callable
from typing import Any, TypeVar

View = TypeVar("View", bound=Callable[..., Any])


def repeatable(view: View) -> View:
    """Mark a view whose forms only set cookies, so that sending one writes nothing to the database.

    Every other form is recorded, to carry it out once: see `operations.submissions`.
    """
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view
