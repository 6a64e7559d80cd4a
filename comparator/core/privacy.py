"""What views need to know of private mode. `operations.privacy` enforces it."""

from collections.abc import Callable
from typing import Any, TypeVar

from comparator.core.models import SiteSettings

View = TypeVar("View", bound=Callable[..., Any])


def is_private() -> bool:
    """Read each time, so that the switch holds on every machine at once."""
    return SiteSettings.objects.filter(is_private=True).exists()


def open_to_posts(view: View) -> View:
    """Mark a view whose POST brings its own proof, such as a password or a signed link."""
    vars(view)["is_open_to_posts"] = True
    return view
