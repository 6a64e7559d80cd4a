from typing import Any

from django.contrib.auth.models import User
from django.db.models.signals import post_save
from django.dispatch import receiver
from rest_framework.authtoken.models import Token


@receiver(post_save, sender=User)
def _revoke_token_with_password(instance: User, **_: Any) -> None:
    """Whoever knew the old password may have got the token with it."""
    # Django's own sign of a new password; it is not set when only the hash is upgraded.
    if vars(instance).get("_password") is not None:
        Token.objects.filter(user=instance).delete()
