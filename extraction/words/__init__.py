"""What shops' words and styling mean, in many languages."""

from extraction.words.conditions import read_condition
from extraction.words.meanings import read_availability
from extraction.words.stars import printed_rating, rating_in_text, read_rating
from extraction.words.styling import hides, is_hidden, is_struck, name_words
from extraction.words.vocabulary import exact_labels, fold, labels, phrases

__all__ = [
    "exact_labels",
    "fold",
    "hides",
    "is_hidden",
    "is_struck",
    "labels",
    "name_words",
    "phrases",
    "printed_rating",
    "rating_in_text",
    "read_availability",
    "read_condition",
    "read_rating",
]
