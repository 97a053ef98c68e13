"""The interface behind which both kinds of symbol model stand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from symlink_cli.document import Paragraph


class Linker(Protocol):
    @property
    def n_voters(self) -> int: ...

    def link(
        self, paragraphs: Sequence[Paragraph], *, advance: Callable[[int], object] | None = None
    ) -> list[Paragraph]:
        """The same paragraphs with entities and relations. `advance` is told of each number finished."""
        ...

    def link_entities(self, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
        """The same paragraphs with the relations that the model finds between the entities they have."""
        ...

    def with_votes(self, votes: int) -> Linker:
        """The same loaded model, keeping a link only if that many voters agree."""
        ...
