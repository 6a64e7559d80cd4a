from functools import lru_cache
from urllib.parse import quote

from django.utils.text import slugify

from extraction.words import fold

_LONGEST = 80
_ROUTES = ("picture", "report")  # other pages of a product


@lru_cache(maxsize=5000)
def readable_path(section: str, pk: int, name: str) -> str:
    """As `/products/12/norvik-k200-kettle/`. The id alone finds the page."""
    is_latin = all(character < "\u0370" for character in name if character.isalpha())
    spelling = (fold(name) if is_latin else name).replace("/", " ").replace(".", " ")
    slug = slugify(spelling[:_LONGEST], allow_unicode=True)
    if not slug or slug in _ROUTES:
        return f"/{section}/{pk}/"
    return f"/{section}/{pk}/{quote(slug)}/"
