import zlib
from typing import Any, Self
from urllib.parse import quote

from babel import Locale
from babel.numbers import get_currency_name, get_territory_currencies
from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.signals import post_delete
from django.utils import timezone

DEFAULT_NAME = "Trinity Comparator"


def countries() -> list[tuple[str, str]]:
    """ISO 3166 codes with their English names, in the order of the names."""
    groupings = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
    named = Locale("en").territories.items()
    found = [(code, name) for code, name in named if code.isalpha() and code not in groupings]
    return sorted(found, key=lambda country: country[1])


def currencies() -> list[tuple[str, str]]:
    """The codes that some country pays in today."""
    codes = {code for country, _ in countries() for code in get_territory_currencies(country)}
    return [(code, f"{code}: {get_currency_name(code, locale='en')}") for code in sorted(codes)]


def languages() -> list[tuple[str, str]]:
    return list(settings.LANGUAGES)


def markdown_field(limit: int, purpose: str, **options: Any) -> "models.TextField[str, str]":
    syntax = "In Markdown: **bold**, [a link](https://example.org/), ## A heading, - a list."
    return models.TextField(max_length=limit, help_text=f"{purpose} {syntax}".strip(), **options)


class SiteSettings(models.Model):
    """What the admin sets for the whole site. One row at most; read it with `load`."""

    name = models.CharField(
        max_length=60, blank=True, help_text="Shown on every page, and in mails and PDFs."
    )
    logo = models.ForeignKey("Blob", models.DO_NOTHING, null=True, editable=False, related_name="+")
    share_picture = models.ForeignKey(
        "Blob", models.DO_NOTHING, null=True, editable=False, related_name="+"
    )
    accent = models.CharField(
        "accent colour",
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"^#[0-9a-f]{6}\Z", "Write a colour such as #7a4a21.")],
        help_text="Such as #7a4a21. It is darkened or lightened wherever text needs the contrast.",
    )
    headline = models.CharField(max_length=120, blank=True, help_text="Above the search box.")
    home_text = markdown_field(10_000, "Opens the home page.", blank=True)
    footer = markdown_field(2_000, "Ends every page, mail and PDF.", blank=True)

    language = models.CharField(
        max_length=10, blank=True, choices=languages, help_text="Of shoppers' pages and mails."
    )
    follows_browser = models.BooleanField(
        "follow the visitor's language",
        default=False,
        help_text="Pages come in the browser's language if the site has it. "
        "Your own texts and the goods' names are not translated.",
    )
    currency = models.CharField(
        max_length=3, blank=True, choices=currencies, help_text="Offers are compared in it."
    )
    country = models.CharField(
        max_length=2,
        blank=True,
        choices=countries,
        help_text="Where your shoppers live. Of a shop's shipping rates, those to here count.",
    )

    is_private = models.BooleanField(
        "private site",
        default=False,
        help_text="Every page, report, picture and API route needs an account, and sign-up closes. "
        "Accounts that exist already keep their access, so check the list of users.",
    )

    wanted_words = models.TextField(
        "take only goods with",
        max_length=5_000,
        blank=True,
        help_text="Words or phrases, one a line, in a name or a shop's category. Empty takes all.",
    )
    unwanted_words = models.TextField(
        "leave out goods with",
        max_length=5_000,
        blank=True,
        help_text="Words or phrases, one a line, such as: gift card",
    )

    class Meta:
        verbose_name = verbose_name_plural = "site settings"
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_site")]

    def __str__(self) -> str:
        return "Site settings"

    @classmethod
    def load(cls) -> Self:
        """The saved settings, or else the defaults."""
        return cls.objects.first() or cls(pk=1)

    @property
    def shown_name(self) -> str:
        return self.name or DEFAULT_NAME


class TextPage(models.Model):
    """A page that the admin writes, such as an imprint or a privacy notice."""

    title = models.CharField(max_length=100)
    slug = models.SlugField(
        "address", max_length=100, unique=True, allow_unicode=True, help_text="After /pages/."
    )
    text = markdown_field(100_000, "")
    is_in_footer = models.BooleanField("linked in the footer", default=True)

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/pages/{quote(self.slug)}/"


class Blob(models.Model):
    """A compressed file in the database, because processes share no disk. Its owner deletes it."""

    compressed = models.BinaryField()
    size = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.size:,} bytes"

    @classmethod
    def store(cls, content: bytes) -> Self:
        return cls.objects.create(compressed=zlib.compress(content), size=len(content))

    def read(self) -> bytes:
        return zlib.decompress(self.compressed)


def delete_blob_with(owner: type[models.Model], field: str) -> None:
    """Delete each row's blob with it. A signal, because a cascade calls no `delete` method."""

    def delete_blob(instance: models.Model, **signal: object) -> None:
        if blob_id := getattr(instance, f"{field}_id"):
            Blob.objects.filter(pk=blob_id).delete()

    post_delete.connect(delete_blob, owner, weak=False)
