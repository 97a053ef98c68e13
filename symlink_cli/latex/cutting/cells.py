"""Part a table into rows and cells."""

from __future__ import annotations

import re
from functools import partial

from symlink_cli.latex import commands
from symlink_cli.latex.cutting.arguments import Span
from symlink_cli.latex.cutting.cutter import Cutter
from symlink_cli.latex.cutting.drafts import Part
from symlink_cli.latex.cutting.formulas import Formulas

_VERTICAL_SPACE = re.compile(r"\s*(?:\\(?:hline|toprule|midrule|bottomrule|endhead|endfirsthead)\b\s*)*")
_CELL_STOP = re.compile(r"\\(?:\\|end\b|tabularnewline|multicolumn)|\\.|[{&$]", re.DOTALL)
_SPAN = re.compile("[2-9]|[1-9][0-9]")


class Cells:
    """Gives a cutter its actions for `&`, the end of a row and `\\multicolumn`."""

    def __init__(self, cutter: Cutter, formulas: Formulas) -> None:
        self._cutter = cutter
        self._text = cutter.text
        self._arguments = cutter.arguments
        self._flows = cutter.flows
        self._formulas = formulas
        cutter.signs["&"] = self._end_cell
        cutter.actions.update(dict.fromkeys(commands.ROW_ENDS, self._end_row), multicolumn=self._multicolumn)

    def begin(self, position: int) -> int:
        """Read a cell as a formula if its column is one of mathematics."""
        flow = self._flows.current
        if flow.column not in flow.math_columns or not (rules := _VERTICAL_SPACE.match(self._text, position)):
            return position
        start = end = rules.end()
        while (
            (stop := _CELL_STOP.search(self._text, end)) and stop[0] not in ("&", "\\\\") and len(stop[0]) < 3
        ):
            if stop[0] == "$":
                return position
            end = self._arguments.closing.get(stop.start(), stop.end() - 1) + 1
        end = start + len(self._text[start : stop.start() if stop else None].rstrip())
        self._flows.space()
        self._formulas.add(
            Part(start, start, "$"), Span(start, end), Part(end - 1, end - 1, "$"), display=False
        )
        return end

    def _multicolumn(self, start: int, end: int) -> int:
        """Empty cells follow, so that later cells stay under their headings."""
        flow = self._flows.current
        count = self._arguments.inside(self._arguments.group(end)).strip()
        after, kept = self._arguments.skip("mmk", end)
        if kept is None or flow.kind != "table" or flow.inner_tables or not _SPAN.fullmatch(count):
            return self._cutter.drop(start, end)
        flow.column += int(count) - 1
        flow.group_end = kept.end
        return self._cutter.read_inside(
            kept, after, partial(self._flows.add, Part(start, end, " & " + "& " * (int(count) - 2)))
        )

    def _end_cell(self, start: int, end: int) -> int:
        flow = self._flows.current
        self._flows.space()
        if flow.inner_tables:
            return end
        self._flows.copy(start, end)
        self._flows.space()
        flow.column += 1
        return self.begin(end)

    def _end_row(self, start: int, end: int) -> int:
        flow = self._flows.current
        after = self._arguments.after_row_end(end)
        self._flows.space()
        if flow.kind == "algorithm":
            self._flows.end_paragraph(for_good=True)
        if flow.kind != "table" or flow.inner_tables or flow.group_end > start:
            return after
        if flow.draft is not None:
            flow.row_end = Part(start, end) if self._text[start:end] == "\\\\" else Part(start, end, "\\\\")
        flow.column = 0
        return self.begin(after)
