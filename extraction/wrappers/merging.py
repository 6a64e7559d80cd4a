"""Tree merging (Kayed and Chang's FiVaTech): many trees in, one pattern tree out."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import groupby

from extraction.wrappers.alignment import Entry, align, fold
from extraction.wrappers.peers import Node, Peers, build_trees
from extraction.wrappers.tokens import Token

# One parent's children, or one repetition of a set: each node with the number of its entry.
_Instance = list[tuple[int, Node]]


class Role(Enum):
    FIXED = "fixed"  # a subtree that is the same everywhere
    DATA = "data"  # a leaf that varies
    TUPLE = "tuple"  # an element with something that varies inside
    SET = "set"
    OPTION = "option"
    CHOICE = "choice"  # neighbouring options of which exactly one is present


@dataclass(slots=True, eq=False)
class Pattern:
    """A node of the pattern tree. Sets, options and choices are virtual and have no name."""

    role: Role
    occurrences: list[list[Node]]  # one node each; for a virtual node, the siblings it spans
    children: list["Pattern"] = field(default_factory=list)
    name: str = ""

    def walk(self) -> Iterator["Pattern"]:
        """This pattern and all below it, in page order."""
        pending = [self]
        while pending:
            pattern = pending.pop()
            yield pattern
            pending += reversed(pattern.children)

    def schema(self, names: Mapping["Pattern", str] | None = None) -> str:
        """What varies: `<a, b>` is a tuple, `{a}` a set, `(a)?` an option, `(a | b)` a choice."""
        if names and self in names:
            return names[self]
        if self.role is Role.DATA:
            return self.name
        parts = [part for child in self.children if (part := child.schema(names))]
        if not parts:
            return ""
        if self.role is Role.CHOICE and len(parts) > 1:
            return f"({' | '.join(part[1:-2] for part in parts)})"
        inner = parts[0] if len(parts) == 1 else f"<{', '.join(parts)}>"
        return {Role.SET: f"{{{inner}}}", Role.OPTION: f"({inner})?"}.get(self.role, inner)


def merge_trees(
    streams: Sequence[Sequence[Token]], data: Container[tuple[int, int]] = ()
) -> Pattern:
    """Merge one or more token streams. Tokens in `data`, as (stream, position), always vary."""
    return _merge(build_trees(streams, data), "", Peers())


def _merge(nodes: list[Node], parent_name: str, peers: Peers) -> Pattern:
    occurrences = [[node] for node in nodes]
    name = nodes[0].name
    if len(nodes) > 1 and len({node.content for node in nodes}) == 1:
        return Pattern(Role.FIXED, occurrences, name=name)
    if not any(node.children for node in nodes):
        return Pattern(Role.DATA, occurrences, name=parent_name if name[0] == "#" else name)
    columns = peers.symbols(node.children for node in nodes)
    distinct = list(dict.fromkeys(columns))
    if len(distinct) == 1 and len(set(distinct[0])) == len(distinct[0]):  # aligned as they stand
        aligned = zip(*(node.children for node in nodes), strict=True)
        children = [_merge(list(row), name, peers) for row in aligned]
        return Pattern(Role.TUPLE, occurrences, children, name)
    merged, rows = align(distinct)
    entries = fold(merged)
    entry_of = {row: number for number, entry in enumerate(entries) for row in entry.rows}
    numbers = {c: [entry_of[row] for row in own] for c, own in zip(distinct, rows, strict=True)}
    instances = [
        list(zip(numbers[column], node.children, strict=True))
        for node, column in zip(nodes, columns, strict=True)
    ]
    level = _Level(entries, name, peers)
    children = level.patterns(_parts(entries, range(len(entries)), len(entries)), instances)
    return Pattern(Role.TUPLE, occurrences, children, name)


_Part = tuple[range, bool]  # some entries, and whether they are a set


def _parts(entries: list[Entry], span: range, largest: int) -> list[_Part]:
    """Cut a span into its outermost sets of at most `largest` entries, and single entries."""
    parts = []
    start = span.start
    while start < span.stop:
        fitting = [s for s in entries[start].set_sizes if s <= min(largest, span.stop - start)]
        parts.append((range(start, start + max(fitting, default=1)), bool(fitting)))
        start = parts[-1][0].stop
    return parts


def _part_numbers(parts: list[_Part]) -> dict[int, int]:
    return {entry: number for number, (span, _) in enumerate(parts) for entry in span}


@dataclass(slots=True)
class _Level:
    """Turns the folded list of one element's children into patterns."""

    entries: list[Entry]
    name: str
    peers: Peers

    def patterns(self, parts: list[_Part], instances: list[_Instance]) -> list[Pattern]:
        part_of = _part_numbers(parts)
        shares: list[dict[int, _Instance]] = [{} for _ in parts]
        for number, instance in enumerate(instances):
            for cell in instance:
                shares[part_of[cell[0]]].setdefault(number, []).append(cell)
        found = []
        for (span, is_set), share in zip(parts, shares, strict=True):
            if is_set:
                found.append(self._set(span, list(share.values())))
            else:
                nodes = [node for cells in share.values() for _, node in cells]
                found.append(_merge(nodes, self.name, self.peers))
        return _merge_optionals(found, shares, len(instances))

    def _set(self, span: range, instances: list[_Instance]) -> Pattern:
        parts = _parts(self.entries, span, len(span) - 1)
        part_of = _part_numbers(parts)
        repetitions: list[_Instance] = []
        for instance in instances:
            previous = len(parts)
            for cell in instance:
                part = part_of[cell[0]]
                if part < previous or (part == previous and not parts[part][1]):
                    repetitions.append([])
                repetitions[-1].append(cell)
                previous = part
        occurrences = [[node for _, node in repetition] for repetition in repetitions]
        return Pattern(Role.SET, occurrences, self.patterns(parts, repetitions))


def _merge_optionals(
    patterns: list[Pattern], shares: list[dict[int, _Instance]], total: int
) -> list[Pattern]:
    """Neighbours with equal occurrence vectors form an option; complementary ones a choice."""
    merged: list[Pattern] = []
    before: frozenset[int] = frozenset()
    pairs = zip(patterns, shares, strict=True)
    for vector, group in groupby(pairs, key=lambda pair: frozenset(pair[1])):
        members, cells = zip(*group, strict=True)
        if len(vector) == total:
            merged += members
            before = frozenset()
            continue
        spanned = [[node for share in cells for _, node in share[n]] for n in sorted(vector)]
        option = Pattern(Role.OPTION, spanned, list(members))
        if len(before) + len(vector) == total and before.isdisjoint(vector):
            other = merged.pop()
            option, vector = (
                Pattern(Role.CHOICE, other.occurrences + spanned, [other, option]),
                frozenset(),
            )
        merged.append(option)
        before = vector
    return merged
