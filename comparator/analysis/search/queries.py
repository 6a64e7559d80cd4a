"""Understanding what a shopper typed: words with a slip in them, a barcode, or a shop's address."""

import re
from dataclasses import dataclass, field
from string import ascii_lowercase

from django.db.models import Q

from comparator.analysis.models import SearchWord
from comparator.analysis.search import index, terms
from comparator.analysis.search.terms import Clause
from comparator.catalogue.models import Offer, Product
from crawling.addresses import normalise
from extraction.identifiers import read_gtin

MAX_WORDS = 12
MAX_CLAUSES = 24
MAX_COMPLETIONS = 20
MAX_IDENTIFIED = 100
CORRECTED_LENGTHS = range(4, 21)
ALPHABETS = (ascii_lowercase, "αβγδεζηθικλμνξοπρστυφχψω", "абвгдежзиклмнопрстуфхцчшщъыьэюяіє")
FILLER_WORDS = {"a", "an", "and", "for", "of", "the", "with"}

_BARCODE = re.compile(r"[\d -]{8,20}")
_ADDRESS = re.compile(r"(https?://|[\w.-]+\.[a-z]{2,}(:\d+)?/)\S+", re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    clauses: list[Clause] = field(default_factory=list)
    product_ids: list[int] | None = None  # when the query names products outright
    corrected: str = ""


def read_query(text: str, is_unfinished: bool = False) -> Query:
    if _ADDRESS.fullmatch(text):
        return Query(product_ids=_at_address(text))
    if _BARCODE.fullmatch(text) and (found := _with_barcode(text)):
        return Query(product_ids=found)
    words = dict(list(terms.typed_words(text).items())[:MAX_WORDS])
    if not words:
        return Query(product_ids=[])
    words = {word: plain for word, plain in words.items() if plain not in FILLER_WORDS} or words
    last = next(reversed(words))
    others = {last: _completions(words[last])} if is_unfinished else {}
    clauses = _clauses(words, others)
    if index.count_matches(clauses, at_most=1):
        return Query(clauses)
    return _forgiven(words, others)


def _forgiven(words: dict[str, str], others: dict[str, list[str]]) -> Query:
    """Only words that no product has are replaced, so `red kettle` never finds a bed."""
    known = _known(set(words.values()))
    unknown = {word: plain for word, plain in words.items() if plain not in known}
    near = {word: _one_edit_away(plain) for word, plain in unknown.items()}
    known_near = _known(set().union(*near.values()))
    for word, plain in unknown.items():
        others[word] = sorted(near[word] & known_near) or _completions(plain)
    shown = ["/".join(others[word][:3]) or word if word in unknown else word for word in words]
    return Query(_clauses(words, others), corrected=" ".join(shown) if shown != list(words) else "")


def _clauses(words: dict[str, str], others: dict[str, list[str]]) -> list[Clause]:
    clauses = (
        clause | terms.any_of(others.get(word, []))
        for word in words
        for clause in terms.word_clauses(word)
    )
    return list(dict.fromkeys(clauses))[:MAX_CLAUSES]


def _known(words: set[str]) -> set[str]:
    return set(SearchWord.objects.filter(word__in=words).values_list("word", flat=True))


def _completions(start: str) -> list[str]:
    # A range can use the primary key on both databases; LIKE cannot on SQLite.
    following = SearchWord.objects.filter(pk__gte=start).order_by("pk").values_list("pk", flat=True)
    return [word for word in following[:MAX_COMPLETIONS] if word.startswith(start)]


def _one_edit_away(word: str) -> set[str]:
    """Model codes are left alone: one character apart is another product."""
    if not word.isalpha() or len(word) not in CORRECTED_LENGTHS:
        return set()
    letters = next((alphabet for alphabet in ALPHABETS if word[0] in alphabet), word)
    edits = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        edits.add(head + tail[1:])
        edits.add(head + tail[1:2] + tail[:1] + tail[2:])
        edits.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
    return edits


def _with_barcode(text: str) -> list[int]:
    gtin = read_gtin(text)
    if not gtin:
        return []
    named = Product.objects.filter(gtin=gtin, merged_into=None).values_list("pk", flat=True)
    return sorted({*named[:MAX_IDENTIFIED], *_products_of_offers(Q(gtin=gtin))})


def _at_address(text: str) -> list[int]:
    """The page as pasted or, failing that, without its parameters, which often only track."""
    address = normalise(text if "://" in text else f"https://{text}")
    if not address:
        return []
    exact = _products_of_offers(Q(url__in=[text, *_spellings(address)]))
    return exact or _products_of_offers(Q(url__in=_spellings(address.partition("?")[0])))


def _spellings(address: str) -> list[str]:
    path, mark, query = address.partition("://")[2].removeprefix("www.").partition("?")
    return [
        f"{start}{path.rstrip('/')}{slash}{mark}{query}"
        for start in ("https://", "http://", "https://www.", "http://www.")
        for slash in ("", "/")
    ]


def _products_of_offers(condition: Q) -> list[int]:
    offers = Offer.objects.filter(condition).values_list("product", flat=True)
    return [pk for pk in offers[:MAX_IDENTIFIED] if pk is not None]
