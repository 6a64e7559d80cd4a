"""Learning which of a shop's address patterns give something new, and which only repeat.

A pattern that keeps giving nothing is left out, except for ever rarer samples. One fruitful page
restores it, so a wrong guess costs a delay, not the products.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

MAX_PATTERNS = 500

_VERSION = 2
_PATIENCE = 5.0
_PATIENCE_WITH_VARIATIONS = 2.0
_PATIENCE_PER_FRUIT = 3.0
_MOST_FRUIT_COUNTED = 12
_WEIGHT_OF_A_SIGNPOST = 0.2  # a page without offers that leads to new pages
_FIRST_SAMPLE = 16
_SAMPLE_GROWTH = 4


@dataclass(slots=True)
class _Tally:
    fruit: int = 0
    waste: float = 0.0  # since the last fruit
    passed_over: int = 0
    next_sample: int = _FIRST_SAMPLE


@dataclass(slots=True)
class Yields:
    _tallies: dict[str, _Tally] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        tallies = data["patterns"] if data.get("version") == _VERSION else {}
        return cls({pattern: _Tally(**tally) for pattern, tally in tallies.items()})

    def to_json(self) -> dict[str, Any]:
        patterns = {pattern: asdict(tally) for pattern, tally in self._tallies.items()}
        return {"version": _VERSION, "patterns": patterns}

    def start_visit(self) -> None:
        """Shops change, so every pattern gets another chance: a short one, if it never paid."""
        for pattern, tally in self._tallies.items():
            waste = 0.0 if tally.fruit else min(tally.waste, _PATIENCE) / 2
            self._tallies[pattern] = _Tally(tally.fruit, waste)

    def admits(self, pattern: str) -> bool:
        """Whether to fetch the next address with this pattern. Call it once for each."""
        if not self._is_exhausted(pattern):
            return True
        tally = self._tallies[pattern]
        tally.passed_over += 1
        if tally.passed_over < tally.next_sample:
            return False
        tally.next_sample *= _SAMPLE_GROWTH
        return True

    def note_fruit(self, pattern: str) -> bool:
        """Returns whether addresses were passed over that now deserve to be fetched."""
        before = self._tally(pattern)
        self._tallies[pattern] = _Tally(fruit=min(before.fruit + 1, _MOST_FRUIT_COUNTED))
        return before.passed_over > 0

    def note_waste(self, pattern: str, leads_on: bool = False) -> None:
        self._tally(pattern).waste += _WEIGHT_OF_A_SIGNPOST if leads_on else 1.0

    def _is_exhausted(self, pattern: str) -> bool:
        tally = self._tallies.get(pattern, _Tally())
        patience = _PATIENCE_WITH_VARIATIONS if pattern.startswith("?") else _PATIENCE
        return tally.waste >= patience + _PATIENCE_PER_FRUIT * tally.fruit

    def _tally(self, pattern: str) -> _Tally:
        tally = self._tallies.pop(pattern, None) or _Tally()
        self._tallies[pattern] = tally  # last in the dictionary, as the most recently used
        if len(self._tallies) > MAX_PATTERNS:
            del self._tallies[next(iter(self._tallies))]
        return tally
