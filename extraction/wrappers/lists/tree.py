"""Tree merging as a list learner: every set in the merged tree is a candidate list."""

from extraction.wrappers.lists.blocks import Repeat, Streams, block_of
from extraction.wrappers.merging import Role, merge_trees


def find_repeats(streams: Streams) -> list[Repeat]:
    return [
        Repeat(blocks, pattern.schema)
        for pattern in merge_trees(streams).walk()
        if pattern.role is Role.SET
        and (blocks := [block for nodes in pattern.occurrences if (block := block_of(nodes))])
    ]
