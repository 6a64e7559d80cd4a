from dataclasses import asdict

from hypothesis import given
from hypothesis import strategies as st

from extraction.forms.c45 import Leaf, classify, learn_tree, tree_from_json


@given(st.integers(3, 25), st.integers(3, 25))
def test_a_rule_of_two_thresholds_is_learned_exactly(wide, tall):
    grid = [{"x": x, "y": y} for x in range(30) for y in range(30)]
    examples = [(point, point["x"] > wide and point["y"] <= tall) for point in grid]

    tree = tree_from_json(asdict(learn_tree(examples)))

    assert all(classify(tree, point) == label for point, label in examples)


def test_gain_ratio_decides_and_not_gain():
    # "even" gains 0.35 bits for a split worth 1 bit; "rare" gains 0.32 for one worth 0.81.
    positives = [({"even": n < 50, "rare": n < 30, "idle": n < 35}, True) for n in range(60)]
    negatives = [({"even": n < 10, "rare": False, "idle": n < 25}, False) for n in range(60)]

    assert learn_tree(positives + negatives).feature == "rare"


def test_a_split_that_only_fits_noise_is_pruned():
    examples = [({"x": 0}, n < 2) for n in range(3)] + [({"x": 1}, n < 3) for n in range(12)]

    assert learn_tree(examples, confidence=0.5) != Leaf(False)
    assert learn_tree(examples, confidence=0.05) == Leaf(False)
