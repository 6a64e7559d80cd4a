import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.markov_logic import FormulaError, Network, Unsatisfiable, World, learn_weights

LABELS = ["Other", "Price", "Old"]
SOFT = [
    "Has(x, +f) => Label(x, +a)",
    "Next(x, y) & Label(x, +a) & Label(y, +b)",
    "Larger(x, y) & Old(x) & !Struck(y) => Price(y)",
]
HARD = "Struck(x) => Old(x) | Other(x)."


@st.composite
def worlds(draw):
    facts = draw(st.lists(st.sets(st.sampled_from(["Struck", "Bold", "Red"])), max_size=5))
    pairs = list(itertools.product(range(len(facts)), repeat=2))
    return World(facts, {"Larger": draw(st.sets(st.sampled_from(pairs))) if pairs else ()})


@given(worlds(), st.randoms(use_true_random=False))
def test_inference_finds_the_best_labelling_that_keeps_the_hard_formulas(world, random):
    network = Network(LABELS, [*SOFT, HARD], unique=["Price"], width=1000)
    legal = [
        labels
        for labels in itertools.product(LABELS, repeat=len(world.facts))
        if labels.count("Price") <= 1
        and ("Price" not in labels or "Struck" not in world.facts[labels.index("Price")])
    ]
    counts = [network.counts(world, labels) for labels in legal]
    for feature in sorted(set().union(*counts)):
        network.add_weight(feature, random.uniform(-2, 2))

    solution = network.infer(world)

    scores = [sum(network.weights[key] * times for key, times in each.items()) for each in counts]
    assert tuple(solution.labels) in legal
    assert solution.score == pytest.approx(max(scores))


def test_a_learned_relation_labels_objects_that_look_alike_and_survives_saving():
    network = Network(LABELS, ["Larger(x, y) & Label(x, +a) & Label(y, +b)"], unique=LABELS[1:])
    learn_weights(network, [(World([(), ()], {"Larger": [(0, 1)]}), ["Old", "Price"])])

    loaded = Network.from_json(json.loads(json.dumps(network.to_json())))

    assert loaded.infer(World([(), ()], {"Larger": [(1, 0)]})).labels == ["Price", "Old"]


def test_a_truth_that_leaves_a_choice_is_settled_by_the_other_examples():
    network = Network(LABELS, SOFT[:1])
    red = World([{"Red"}])
    learn_weights(network, [(red, [{"Price", "Old"}]), (red, [{"Old", "Other"}])])

    assert network.infer(red).labels == ["Old"]


def test_a_world_that_breaks_a_hard_formula_is_refused():
    with pytest.raises(Unsatisfiable):
        Network(LABELS, [HARD]).infer(World([{"Struck"}]), allowed={0: ["Price"]})


@pytest.mark.parametrize(
    "formula",
    ["Price(x", "Price(x) => Old(y)", "Price(x).", "Old(x) => Next(x, y)", "Has(x, +f) => Old(x)."],
)
def test_a_formula_that_cannot_be_grounded_is_refused(formula):
    with pytest.raises(FormulaError):
        Network(LABELS, [formula])


def test_a_later_format_is_refused():
    with pytest.raises(ValueError, match="format"):
        Network.from_json({"format": 2})
