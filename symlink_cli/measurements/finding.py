"""What a model finds in a passage, before units and values are read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from numpy.typing import NDArray

from symlink_cli.measurements.amounts import Amount
from symlink_cli.measurements.marks import Pieces
from symlink_cli.measurements.passages import Passage
from symlink_cli.measurements.records import MODIFIERS
from symlink_cli.runtime.backends import Backend
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window

Span = tuple[int, int]
SMALL_WORD = r"(?:the|an?|of|in|on|at|out|for|with|to|by|and|or|that|is|was|are|were|has|had|its)"


@dataclass(slots=True)
class Found:
    """A quantity with spans of the rendering. `unit` is None until the unit tagger has looked for one."""

    passage: Passage
    window: Window
    span: Span
    pieces: Pieces
    amount: Amount | None
    unit: str | None = None
    modifiers: tuple[str, ...] = ()
    roles: dict[str, Span] = field(default_factory=dict)
    qualifiers: list[tuple[Span, str]] = field(default_factory=list)


class Finder(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...

    def find(self, backend: Backend, passages: Sequence[Passage]) -> list[Found]:
        """The quantities of each passage, in order."""
        ...


def span_of(window: Window, pieces: Pieces) -> Span:
    return int(window.starts[pieces[0]]), int(window.ends[pieces[1]])


def modifiers_of(probabilities: NDArray[Any], threshold: float) -> tuple[str, ...]:
    return tuple(name for name, p in zip(MODIFIERS, probabilities, strict=True) if p > threshold)
