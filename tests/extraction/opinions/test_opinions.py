from random import Random

import pytest

from extraction.opinions import aspect_opinions, is_english, judge
from extraction.opinions.learned import learn_judge


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The picture is crisp and the stand is sturdy.", "positive"),
        ("I have had no problems with it at all.", "positive"),
        ("Couldn’t be happier!", "positive"),
        ("It stopped working after a week.", "negative"),
        ("I don't think that this is a good kettle.", "negative"),
        ("The lid is flimsy.", "negative"),
        ("I ordered it on a Tuesday.", "neutral"),
    ],
)
def test_sentences_are_judged_as_a_shopper_would_read_them(text, expected):
    assert judge(text) == expected


def test_each_clause_speaks_of_its_own_aspect():
    assert aspect_opinions("Excellent sound, but the battery life is terrible.") == {
        "sound": "positive",
        "battery life": "negative",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Das Gerät ist leider nicht gut.",
        "Très bon produit, je le recommande.",
        "El sonido es muy malo.",
        "Bardzo dobry czajnik.",
        "Отличный чайник",
        "Ottimo prodotto",
        "Schlechte Ware",
        "",
    ],
)
def test_other_languages_are_not_taken_for_english(text):
    assert not is_english(text)


@pytest.mark.parametrize("text", ["Great value", "Too noisy.", "It does what it says on the box."])
def test_short_english_is_recognised(text):
    assert is_english(text)


@pytest.mark.parametrize("seed", range(3))
def test_a_judge_learned_from_stars_that_ignore_the_words_is_never_sure(seed):
    dice = Random(seed)
    words = [a + b for a in "bcdfgh" for b in ("ara", "emo", "ulu", "ini")]
    reviews = {" ".join(dice.sample(words, 6)): dice.choice([1, 5, 5]) for _ in range(300)}

    assert not any(map(learn_judge(reviews.items()).judge, reviews))
