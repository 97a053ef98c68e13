"""What each kind of environment does to the paragraphs inside and around it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from symlink_cli.latex import commands
from symlink_cli.latex.cutting.cells import Cells
from symlink_cli.latex.cutting.columns import math_columns
from symlink_cli.latex.cutting.cutter import Cutter
from symlink_cli.latex.cutting.drafts import Part
from symlink_cli.latex.cutting.flows import Flow
from symlink_cli.latex.cutting.formulas import Formulas
from symlink_cli.latex.cutting.mathematics import environment_end
from symlink_cli.latex.expansion.declarations import Declarations

_MATH_ARGUMENTS = {
    **dict.fromkeys(("alignat", "xalignat", "xxalignat"), "m"),
    **dict.fromkeys(("IEEEeqnarray", "empheq"), "om"),
    **dict.fromkeys(("dmath", "dgroup"), "o"),
}
_SETTINGS = re.compile(r"[^$]*=|[htbpHlrc!\d\s]*$")


class Environments:
    """Gives a cutter its actions for `\\begin` and `\\end`."""

    def __init__(self, cutter: Cutter, formulas: Formulas, cells: Cells, declared: Declarations) -> None:
        self._formulas = formulas
        self._cells = cells
        self._cutter = cutter
        self._arguments = cutter.arguments
        self._flows = cutter.flows
        self._declared = declared
        self._open: list[tuple[str, Callable[[], None]]] = []
        self._n_open: Counter[str] = Counter()
        self._never_ended: set[str] = set()
        self._n_blocks = 0
        cutter.actions.update(begin=self._begin, end=self._end)

    def _begin(self, start: int, end: int) -> int:
        end, inside = self._arguments.skip("k", end)
        name = self._arguments.inside(inside)
        plain = name.rstrip("*")
        if plain in commands.MATH_ENVIRONMENTS:
            body_start = self._arguments.skip(_MATH_ARGUMENTS.get(plain, ""), end)[0]
            display = plain not in commands.INLINE_MATH_ENVIRONMENTS
            return self._formulas.read(
                Part(start, body_start), f"\\end{{{name}}}", body_start, display=display
            )
        if name in commands.TRANSPARENT_ENVIRONMENTS:
            return self._arguments.skip(commands.TRANSPARENT_ENVIRONMENTS[name], end)[0]
        if plain in commands.INVISIBLE_ENVIRONMENTS:
            return self._skip(name, start, end)
        if plain in commands.TABLES:
            return self._table(name, end)
        if plain in commands.FLOATS or plain in commands.ALGORITHMS:
            flow = self._flows.open(Flow("algorithm" if plain in commands.ALGORITHMS else "prose"))
            self._enter(name, partial(self._flows.close, flow))
            return self._arguments.skip(commands.FLOATS.get(plain, "o"), end)[0]
        if plain in commands.LISTS:
            return self._list(name, end)
        if name in self._declared.theorems or plain in commands.THEOREMS:
            return self._block(name, end)
        self._flows.end_paragraph()
        self._enter(name, self._flows.end_paragraph)
        if plain in commands.ENVIRONMENT_ARGUMENTS:
            return self._arguments.skip(commands.ENVIRONMENT_ARGUMENTS[plain], end)[0]
        return self._title(end)

    def _end(self, start: int, end: int) -> int:
        end, inside = self._arguments.skip("k", end)
        name = self._arguments.inside(inside)
        while self._n_open[name]:
            inner, leave = self._open.pop()
            self._n_open[inner] -= 1
            leave()
            if inner == name:
                break
        return end

    def _enter(self, name: str, leave: Callable[[], None]) -> None:
        self._open.append((name, leave))
        self._n_open[name] += 1

    def _skip(self, name: str, start: int, end: int) -> int:
        text = self._cutter.text
        after = None if name in self._never_ended else environment_end(text, name, end, len(text))
        if after is None:
            self._never_ended.add(name)
            self._cutter.warn(start, f"\\begin{{{name}}} is never ended")
        self._flows.space()
        return after or end

    def _table(self, name: str, end: int) -> int:
        signature = commands.TABLES.get(name, commands.TABLES[name.rstrip("*")])
        end, columns = self._arguments.skip(signature, end)
        outer = self._flows.current
        if outer.kind == "table":
            outer.inner_tables += 1

            def leave() -> None:
                outer.inner_tables -= 1

            self._enter(name, leave)
            return end
        math = math_columns(self._arguments.inside(columns), self._declared.column_types)
        self._flows.end_paragraph(for_good=True)
        flow = self._flows.open(Flow("table", unbroken=True, math_columns=math))
        self._enter(name, partial(self._flows.close, flow))
        return self._cells.begin(end)

    def _list(self, name: str, end: int) -> int:
        flow = self._flows.current
        self._flows.end_paragraph()
        flow.list_depth += 1

        def leave() -> None:
            self._flows.end_paragraph(for_good=True)
            flow.list_depth -= 1

        self._enter(name, leave)
        return self._arguments.skip(commands.LISTS[name.rstrip("*")], end)[0]

    def _block(self, name: str, end: int) -> int:
        outer = self._flows.block
        self._flows.end_paragraph(for_good=True)
        self._n_blocks += 1
        self._flows.block = f"{self._declared.theorems.get(name, name.rstrip('*'))}:{self._n_blocks}"

        def leave() -> None:
            self._flows.end_paragraph(for_good=True)
            self._flows.block = outer

        self._enter(name, leave)
        return self._title(end)

    def _title(self, end: int) -> int:
        """An optional argument is a title, set in parentheses, unless it looks like settings."""
        title = self._arguments.optional(end)
        if title is None:
            return end
        if _SETTINGS.match(self._arguments.inside(title)):
            return title.end + 1
        self._flows.add(Part(title.start - 1, title.start, "("))
        close = partial(self._flows.add, Part(title.end, title.end + 1, ") "))
        return self._cutter.read_inside(title, title.end + 1, close)
