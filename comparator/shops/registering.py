"""From what an admin pasted to a shop."""

from typing import Any
from urllib.parse import urlsplit, urlunsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from w3lib.url import safe_url_string

from comparator.shops.models import MAX_URL_LENGTH, Shop

DEFAULT_PORTS = {"http": 80, "https": 443}


def shop_address(pasted: str) -> str:
    """One spelling for each address: `Shop.Example` becomes `https://shop.example/`."""
    typed = pasted.strip()
    mistyped = f"'{typed[:100]}' is not a web address such as https://shop.example/."
    try:
        parts = urlsplit(safe_url_string(typed if "://" in typed else f"https://{typed}"))
        host = parts.netloc.lower().removesuffix(f":{DEFAULT_PORTS.get(parts.scheme)}")
        if parts.port == 0:
            raise ValidationError(mistyped)
    except ValueError as error:
        raise ValidationError(mistyped) from error
    if "@" in host:
        raise ValidationError("A shop's address cannot hold a user name or password.")
    address = urlunsplit((parts.scheme, host, parts.path or "/", parts.query, ""))
    URLValidator(schemes=list(DEFAULT_PORTS), message=mistyped.replace("%", "%%"))(address)
    if len(address) > MAX_URL_LENGTH:
        raise ValidationError(f"The address is longer than {MAX_URL_LENGTH:,} characters.")
    return address


def default_name(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.netloc.removeprefix('www.')}{parts.path.rstrip('/')}"[:200]


def register_shop(pasted: str, **options: Any) -> tuple[Shop, bool]:
    """The shop at this address, and whether it is new. Only a new shop takes the options."""
    address = shop_address(pasted)
    given = {name: value for name, value in options.items() if value not in (None, "")}
    fields = {"name": default_name(address), **given}
    Shop(url=address, **fields).clean_fields()
    return Shop.objects.get_or_create(url=address, defaults=fields)
