"""The interface behind which both kinds of symbol model stand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from symlink_cli.document import Paragraph


class Linker(Protocol):
    def link(
        self, paragraphs: Sequence[Paragraph], *, advance: Callable[[int], object] | None = None
    ) -> list[Paragraph]:
        """The same paragraphs with entities and relations. `advance` is told of each number finished."""
        ...
