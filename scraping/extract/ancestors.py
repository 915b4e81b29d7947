"""Climbing from an element to the root of its page."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode


def lineage(node: LexborNode | None, levels: int | None = None) -> Iterator[LexborNode]:
    """The element and its ancestors, the nearest first. With `levels`, at most that many in all."""
    count = 0
    while node is not None and node.is_element_node and count != levels:
        yield node
        node, count = node.parent, count + 1
