import pytest

from extraction.opinions import aspect_opinions, is_english, judge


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
