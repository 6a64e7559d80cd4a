"""What the site has learned about words and brands, from its catalogue and its admin."""

from collections.abc import Iterable, Mapping, Sequence

from comparator.catalogue.models import KnownBrand, KnownWord, MatchAnswer, Offer
from comparator.core.batches import batched
from comparator.matching import MAX_KEY_LENGTH, Lessons, WordEvidence, verdicts
from comparator.matching.brands import brand_in, brand_keys

QUERY_SIZE = 2000


def admins_verdicts() -> dict[str, bool]:
    """Whether each word that the standing answers agree on is harmless."""
    answers = MatchAnswer.objects.filter(edit__undone_at=None)
    return verdicts(answers.values_list("words", "is_same"))


def lessons_for(words: Iterable[str]) -> Lessons:
    evidence = {
        row.word: WordEvidence(row.dropped, row.seen, row.separating)
        for batch in batched(set(words), QUERY_SIZE)
        for row in KnownWord.objects.filter(word__in=batch)
    }
    return Lessons(evidence, admins_verdicts())


def store_words(words: Mapping[str, WordEvidence]) -> None:
    """Writes only what has changed, a little at a time."""
    columns = WordEvidence._fields
    stored = {row[0]: row[1:] for row in KnownWord.objects.values_list("word", *columns)}
    for gone in batched(stored.keys() - words.keys(), QUERY_SIZE):
        KnownWord.objects.filter(word__in=gone).delete()
    changed = (
        KnownWord(word=word, **seen._asdict())
        for word, seen in words.items()
        if len(word) <= MAX_KEY_LENGTH and stored.get(word) != seen
    )
    for rows in batched(changed, QUERY_SIZE):
        KnownWord.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["word"], update_fields=columns
        )


def store_brands(brands: Mapping[str, str]) -> set[str]:
    """Returns the keys whose brand has changed."""
    stored = dict(KnownBrand.objects.values_list("key", "name"))
    changed = {key for key, _ in stored.items() ^ brands.items()}
    for keys in batched(changed & stored.keys(), QUERY_SIZE):
        KnownBrand.objects.filter(key__in=keys).delete()
    rows = (KnownBrand(key, brands[key]) for key in changed & brands.keys())
    KnownBrand.objects.bulk_create(rows, QUERY_SIZE)
    return changed


def brands_from_titles(offers: Sequence[Offer]) -> dict[int, str]:
    """By offer, the known brand that its title names, or nothing."""
    keys = {key for offer in offers for key in brand_keys(offer.name)}
    brands = {
        key: name
        for batch in batched(keys, QUERY_SIZE)
        for key, name in KnownBrand.objects.filter(key__in=batch).values_list("key", "name")
    }
    return {offer.pk: brand_in(offer.name, brands) for offer in offers} if brands else {}
