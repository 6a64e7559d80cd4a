"""Union-free regular expressions over tags, and matching two of them to find optional parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from extraction.wrappers.peers import TEXT

_LONGEST_MATCHED = 200  # parts of one element; matching more would take quadratic time


@dataclass(frozen=True, slots=True)
class Term:
    """An element with its parts, a text, or, without a name, a group of siblings."""

    name: str
    parts: tuple["Term", ...] = ()
    optional: bool = False
    repeated: bool = False

    def __str__(self) -> str:
        inner = " ".join(map(str, self.parts))
        if self.name == TEXT:
            inner = TEXT
        elif self.name:
            tag = self.name.partition(".")[0]
            inner = f"<{self.name}>{inner}</{tag}>" if inner else f"<{self.name}/>"
        if self.repeated:
            return f"({inner}){'*' if self.optional else '+'}"
        return f"({inner})?" if self.optional else inner


def group(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Term("", tuple(terms))


def generalise(terms: Iterable[Term]) -> Term:
    """One expression for all of these: what some of them lack becomes optional."""
    general, *others = dict.fromkeys(terms)
    for other in others:
        general = _match(general, other)
    return general


def _match(one: Term, other: Term) -> Term:
    if one == other:
        return one
    name = one.name if one.name == other.name else one.name.partition(".")[0]
    ours, theirs = one.parts[:_LONGEST_MATCHED], other.parts[:_LONGEST_MATCHED]
    matcher = SequenceMatcher(None, [p.name for p in ours], [p.name for p in theirs], False)
    parts: list[Term] = []
    for outcome, start, end, other_start, other_end in matcher.get_opcodes():
        left, right = ours[start:end], theirs[other_start:other_end]
        if outcome == "equal":
            parts += map(_match, left, right)
        else:
            parts += [replace(part, optional=True) for part in (*left, *right)]
    return Term(name, tuple(parts), one.optional or other.optional, one.repeated or other.repeated)
