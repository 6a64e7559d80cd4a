"""Who may see which report."""

from enum import Enum, auto

from django.contrib.auth.models import User

from comparator.core.privacy import is_private


class Audience(Enum):
    EVERYONE = auto()
    COLLEAGUES = auto()  # staff and, on a private site, every account
    STAFF = auto()

    def admits(self, user: User | None) -> bool:
        if self is Audience.EVERYONE:
            return True
        if user is None or not user.is_active:
            return False
        return user.is_staff or (self is Audience.COLLEAGUES and is_private())
