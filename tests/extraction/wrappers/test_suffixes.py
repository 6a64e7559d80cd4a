from hypothesis import given
from hypothesis import strategies as st

from extraction.wrappers.suffixes import SHORT_TEXT, SuffixArray

sequences = st.lists(st.lists(st.integers(0, 3), max_size=14), min_size=2, max_size=4)


def runs(sequence):
    size = len(sequence)
    return {tuple(sequence[a:b]) for a in range(size) for b in range(a + 1, size + 1)}


def occurrences(texts, run):
    return [
        (owner, start)
        for owner, text in enumerate(texts)
        for start in range(len(text))
        if tuple(text[start : start + len(run)]) == run
    ]


def run_and_places(index, texts, interval):
    places = [index.locate(position) for position in index.positions(interval)]
    owner, start = places[0]
    return tuple(texts[owner][start : start + interval.length]), places


@given(sequences)
def test_the_longest_shared_run_is_that_of_a_full_search(texts):
    shared = set.intersection(*map(runs, texts))
    index = SuffixArray(texts)

    interval = index.longest_shared()

    assert (interval.length if interval else 0) == max(map(len, shared), default=0)
    if interval:
        run, places = run_and_places(index, texts, interval)
        assert run in shared
        assert places == occurrences(texts, run)


@given(sequences)
def test_each_interval_lists_every_occurrence_of_a_repeat(texts):
    index = SuffixArray(texts)

    found = [run_and_places(index, texts, interval) for interval in index.intervals()]

    assert all(places == occurrences(texts, run) for run, places in found)
    repeated = {(n,) for n in range(4) if len(occurrences(texts, (n,))) > 1}
    assert {run[:1] for run, _ in found} == repeated


def test_long_texts_with_many_symbols():
    shared = list(range(1000, 1000 + SHORT_TEXT))
    index = SuffixArray([[1, 2, *shared, 3], [2, 1, 70_000, *shared]])

    interval = index.longest_shared()

    assert interval.length == len(shared)
    assert [index.locate(position) for position in index.positions(interval)] == [(0, 2), (1, 3)]
