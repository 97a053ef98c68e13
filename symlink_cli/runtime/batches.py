"""Group examples of like length, and pad a group to one shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def group_by_length(lengths: Sequence[int], max_pieces: int) -> list[list[int]]:
    """Indices in groups that hold about `max_pieces` pieces with their padding."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not groups or (len(groups[-1]) + 1) * lengths[index] > max_pieces:
            groups.append([])
        groups[-1].append(index)
    return groups


def pad(arrays: Sequence[NDArray[Any]], fill: float = 0) -> NDArray[Any]:
    """Stack arrays that differ in the length of any axis."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stacked = np.full((len(arrays), *shape), fill, dtype=arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stacked
