"""Gather spans that overlap, so that scoring never compares all of a long paragraph with all of it."""

from __future__ import annotations

from collections.abc import Iterable

Span = tuple[int, int]


def overlap_groups(spans: Iterable[Span]) -> dict[Span, int]:
    """A number for each span. Spans with different numbers share no character."""
    groups = {}
    group = reach = 0
    for start, end in sorted(set(spans)):
        group += start >= reach
        reach = max(reach, end)
        groups[start, end] = group
    return groups
