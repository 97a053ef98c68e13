"""Where text goes while it is being cut: the running text, or a float, table, note or heading within it."""

from __future__ import annotations

from dataclasses import dataclass

from symlink_cli.document import ParagraphKind
from symlink_cli.latex.cutting.drafts import SPACE, Draft, Mathematics, Part


@dataclass(slots=True, eq=False)
class Flow:
    """Paragraphs of one kind. An `unbroken` flow is one paragraph, whatever blank lines it has."""

    kind: ParagraphKind
    unbroken: bool = False
    draft: Draft | None = None
    previous: Draft | None = None
    list_depth: int = 0
    # For a table: the tables open inside its cells, the current column, and the columns of mathematics.
    inner_tables: int = 0
    column: int = 0
    math_columns: frozenset[int] = frozenset()
    # A `\\` before `group_end` breaks a line in a cell. `row_end` is written only if another row follows.
    group_end: int = 0
    row_end: Part | None = None


class Flows:
    """The open flows, innermost last, and the drafts that they have made."""

    def __init__(self, text: str) -> None:
        self.drafts: list[Draft] = []
        self.current = Flow("prose")
        self.block = ""
        self._text = text
        self._outer: list[Flow] = []
        self._open = {self.current}
        self._headings: list[tuple[int, Draft]] = []
        self._path: tuple[Draft, ...] = ()
        self._labels: list[str] = []

    def copy(self, start: int, end: int) -> None:
        flow = self.current
        if flow.draft is not None and flow.row_end is None:
            flow.draft.parts.append(Part(start, end))
        elif not self._text[start:end].isspace():
            self.add(Part(start, end))

    def add(self, part: Part | Mathematics) -> None:
        flow = self.current
        draft = flow.draft or self._begin(part.start if isinstance(part, Part) else part.opener.start)
        if flow.row_end is not None:
            draft.parts += [flow.row_end, SPACE]
            flow.row_end = None
        draft.parts.append(part)

    def space(self) -> None:
        if self.current.draft is not None:
            self.current.draft.parts.append(SPACE)

    def label(self, label: str) -> None:
        """A label names the heading or caption just before it, or else the text that it stands in."""
        last = self.drafts[-1] if self.drafts else None
        if self.current.draft is not None:
            self.current.draft.labels.append(label)
        elif (
            last
            and last.kind in ("heading", "caption")
            and last.block == self.block
            and not self.current.list_depth
        ):
            last.labels.append(label)
        else:
            self._labels.append(label)

    def end_paragraph(self, *, for_good: bool = False) -> None:
        """Unless `for_good`, the next paragraph may yet turn out to continue this one."""
        flow = self.current
        if flow.unbroken:
            self.space()
        else:
            flow.previous = None if for_good else flow.draft or flow.previous
            flow.draft = None

    def open(self, flow: Flow) -> Flow:
        self._outer.append(self.current)
        self._open.add(flow)
        self.current = flow
        return flow

    def close(self, flow: Flow) -> None:
        while flow in self._open:
            self._open.remove(self.current)
            self.current = self._outer.pop()

    def open_heading(self, level: int, start: int) -> Flow:
        self.end_paragraph(for_good=True)
        flow = self.open(Flow("heading", unbroken=True))
        heading = self._begin(start)
        self._headings = [*(outer for outer in self._headings if outer[0] < level), (level, heading)]
        heading.headings = self._path = tuple(draft for _, draft in self._headings)
        return flow

    def _begin(self, start: int) -> Draft:
        flow = self.current
        kind = "item" if flow.list_depth and flow.kind == "prose" else flow.kind
        flow.draft = Draft(kind, start, self._path, self.block, flow.previous, labels=self._labels)
        self._labels = []
        self.drafts.append(flow.draft)
        return flow.draft
