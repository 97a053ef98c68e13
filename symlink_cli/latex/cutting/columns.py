"""Which columns of a table are set as mathematics."""

from __future__ import annotations

import re
from collections.abc import Mapping

from symlink_cli.latex.cutting.arguments import Arguments

_OPENS_MATH = re.compile(r"\$|\\\(")
_MAX_COLUMNS = 200


def math_columns(specification: str, column_types: Mapping[str, str]) -> frozenset[int]:
    """The indices of columns such as `>{$}l<{$}`, written out or named by `\\newcolumntype`."""
    return frozenset(index for index, is_math in enumerate(_columns(specification, column_types)) if is_math)


def _columns(specification: str, column_types: Mapping[str, str]) -> list[bool]:
    arguments = Arguments(specification)
    columns: list[bool] = []
    is_math = False
    position = 0
    while position < len(specification) and len(columns) < _MAX_COLUMNS:
        letter = specification[position]
        position, first = arguments.skip("ok" if letter.isalpha() else "k", position + 1)
        if letter == ">":
            is_math |= _OPENS_MATH.search(arguments.inside(first)) is not None
        elif letter == "*":
            position, repeated = arguments.skip("k", position)
            count = arguments.inside(first).strip()
            inner = arguments.inside(repeated).replace("*", "")
            columns += _columns(inner, column_types) * (
                int(count) if re.fullmatch("[0-9]{1,2}", count) else 1
            )
        elif letter.isalpha():
            columns.append(is_math or _OPENS_MATH.search(column_types.get(letter, "")) is not None)
            is_math = False
    return columns
