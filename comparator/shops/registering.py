"""From what an admin pasted to a shop."""

from itertools import chain
from typing import Any
from urllib.parse import quote, urlsplit, urlunsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from w3lib.url import safe_url_string

from comparator.shops.models import MAX_URL_LENGTH, Shop
from crawling.addresses import Scope, address_key, normalise, origin_of, with_ascii_host
from crawling.passwords import HIDDEN, hide_passwords, split_login

DEFAULT_PORTS = {"http": 80, "https": 443}


def shop_address(pasted: str) -> str:
    """One spelling for each address: `Shop.Example` becomes `https://shop.example/`."""
    typed = pasted.strip()
    mistyped = f"'{typed[:100]}' is not a web address such as https://shop.example/."
    whole = typed if "://" in typed else f"https://{typed}"
    try:
        parts = urlsplit(safe_url_string(with_ascii_host(whole)))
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


def feed_address(pasted: str, current: str = "") -> str:
    """As `shop_address`, but it may hold a login. Pages show `current` with its password hidden."""
    typed = pasted.strip()
    if typed == hide_passwords(current):
        return current
    if HIDDEN in typed:
        raise ValidationError(f"Type the password or key again, in place of {HIDDEN}.")
    try:
        url, login = split_login(typed if "://" in typed else f"https://{typed}")
        address = shop_address(url)
    except (ValueError, ValidationError):  # whose message would repeat the password
        advice = "Give a web address such as https://user:password@shop.example/feed.xml."
        raise ValidationError(f"{advice} In a password, write / ? # as %2F %3F %23.") from None
    if login:
        address = address.replace("://", f"://{':'.join(quote(part, '') for part in login)}@", 1)
    if len(address) > MAX_URL_LENGTH:
        raise ValidationError(f"The address is longer than {MAX_URL_LENGTH:,} characters.")
    return address


def default_name(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.netloc.removeprefix('www.')}{parts.path.rstrip('/')}"[:200]


def shops_on_site(address: str) -> list[Shop]:
    """With or without `www` and `https`, in any folder; the oldest first."""
    scope, host = Scope.of(address), urlsplit(address).netloc.removeprefix("www.")
    candidates = Shop.objects.filter(url__contains=host).order_by("pk")
    return [shop for shop in candidates if scope.same_site(shop.url)]


def registered_at(address: str) -> Shop | None:
    """The shop that this address would double. A campaign tag or a last slash makes no other.

    Nor do `www` and `https`, once the shop has given offers; until then they may be a correction.
    """
    alike = [s for s in shops_on_site(address) if _start_page(s.url) == _start_page(address)]
    same = [shop for shop in alike if origin_of(shop.url) == origin_of(address)]
    same.sort(key=lambda shop: shop.url != address)
    return next(chain(same, (shop for shop in alike if shop.offers.exists())), None)


def known_from_feeds(address: str) -> Shop | None:
    """The shop that an import made and named after this site, which has no address yet."""
    return Shop.objects.filter(url="", name=default_name(address), is_active=True).first()


def unregistered_address(pasted: str) -> str:
    address = shop_address(pasted)
    if known := registered_at(address):
        raise ValidationError(f"This address is registered already, as {known}.")
    return address


def register_shop(pasted: str, **options: Any) -> tuple[Shop, bool]:
    """The shop at this address, and whether it is new. Only a new shop takes the options.

    One that was known from feeds alone counts as new, and keeps its offers.
    """
    address = shop_address(pasted)
    given = {name: value for name, value in options.items() if value not in (None, "")}
    fields = {"name": default_name(address), **given}
    Shop(url=address, **fields).clean_fields()
    if known := registered_at(address):
        return known, False
    # Reading one page is only a trial, which must not change a shop.
    if not given.get("followed_pages_only") and (fed := known_from_feeds(address)):
        for name, value in {"url": address, **given}.items():
            setattr(fed, name, value)
        with transaction.atomic():
            fed.save()
        return fed, True
    return Shop.objects.get_or_create(url=address, defaults=fields)


def _start_page(address: str) -> tuple[str, str]:
    path, _, query = address_key(normalise(address) or address).partition("?")
    return path.rstrip("/"), query
