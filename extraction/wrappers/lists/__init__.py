"""Learners for lists of records: listings, search results and reviews."""

from extraction.wrappers.lists.learning import METHODS, learn_list, lesson_at
from extraction.wrappers.lists.pages import PageRecords, extract_records, read_reviews
from extraction.wrappers.lists.wrapper import ListWrapper

__all__ = [
    "METHODS",
    "ListWrapper",
    "PageRecords",
    "extract_records",
    "learn_list",
    "lesson_at",
    "read_reviews",
]
