"""Discriminative weight learning by the averaged perceptron, with a margin.

Singla and Domingos, "Discriminative training of Markov logic networks", AAAI 2005.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence

from extraction.markov_logic.formulas import World
from extraction.markov_logic.network import Feature, Network

Example = tuple[World, Sequence[str | Collection[str]]]


def learn_weights(
    network: Network,
    examples: Sequence[Example],
    epochs: int = 8,
    rate: float = 0.1,
    margin: float = 1.0,
) -> None:
    """Move the network's weights until each example's truth wins by `margin` per wrong label.

    An object's truth is a label, or several of which any will do.
    """
    shuffler = random.Random(0)
    order = list(examples)
    lateness: dict[Feature, float] = defaultdict(float)
    step = 0
    for _ in range(epochs):
        shuffler.shuffle(order)
        for example in order:
            for feature, slope in _gradient(network, example, margin).items():
                network.add_weight(feature, rate * slope)
                lateness[feature] += rate * slope * step
            step += 1
    # The mean of the weights over all steps is the last one, less each update's share of delay.
    for feature, delay in lateness.items():
        network.add_weight(feature, -delay / step)


def _gradient(network: Network, example: Example, margin: float) -> dict[Feature, int]:
    world, truth = example
    allowed = [[labels] if isinstance(labels, str) else labels for labels in truth]
    bonus = [[margin * (label not in right) for label in network.labels] for right in allowed]
    rival = network.infer(world, bonus=bonus).labels
    if all(label in right for label, right in zip(rival, allowed, strict=True)):
        return {}
    counts = network.counts(world, network.infer(world, dict(enumerate(allowed))).labels)
    counts.subtract(network.counts(world, rival))
    return {feature: count for feature, count in counts.items() if count}
