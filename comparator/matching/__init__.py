"""Which offers are one product. Plain records in, groups out; docs/matching.md has the method."""

from comparator.matching.answers import differing_words, verdicts
from comparator.matching.candidates import KeyCounts, keys, search_keys
from comparator.matching.decision import bears_saving
from comparator.matching.grouping import match
from comparator.matching.profiles import KEYS_VERSION, MAX_KEY_LENGTH
from comparator.matching.queries import is_product
from comparator.matching.records import Group, Lessons, Matching, Pair, Record, WordEvidence

__all__ = [
    "KEYS_VERSION",
    "MAX_KEY_LENGTH",
    "Group",
    "KeyCounts",
    "Lessons",
    "Matching",
    "Pair",
    "Record",
    "WordEvidence",
    "bears_saving",
    "differing_words",
    "is_product",
    "keys",
    "match",
    "search_keys",
    "verdicts",
]
