import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparator.analysis.search.terms import fold, spelling, text_terms, word_clauses

pytestmark = pytest.mark.django_db  # for the site's language

codes = st.from_regex(r"[A-Z]{1,3}-?[0-9]{1,4}[A-Z]{0,2}[0-9]?", fullmatch=True)


def matches(query, name):
    indexed = text_terms(fold(name))
    words = filter(spelling, fold(query).split())
    return all(clause & indexed for word in words for clause in word_clauses(word))


@given(st.text())
def test_any_name_is_found_by_itself_with_terms_that_need_no_escaping(name):
    assert matches(name, name)
    assert all(re.fullmatch(r"\w+", term) for term in text_terms(fold(name)))


@given(codes)
def test_a_model_code_is_found_with_or_without_its_hyphen(code):
    joined = code.replace("-", "").lower()

    assert matches(joined, f"Norvik {code} kettle")
    assert matches(code, f"Norvik {joined} kettle")


def test_digits_count_only_beside_their_own_letters():
    assert matches("128gb", "Phone 128 GB")
    assert not matches("wh1000xm5", "WH-1000XM4 with Bluetooth 5")
