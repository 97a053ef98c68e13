"""Where a paper of a corpus lies: small enough to send to any worker, which reads the paper itself."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path, PurePath

from symlink_cli.sources.arxiv import plain_id


@dataclass(frozen=True, slots=True)
class Member:
    """A paper's bytes inside a bulk file."""

    name: str
    offset: int
    size: int


@dataclass(frozen=True, slots=True)
class Paper:
    """`path` is absolute, or None for an arXiv paper that is still to be downloaded."""

    id: str
    source: str
    path: Path | None
    member: Member | None = None
    # Why it cannot be read, if that showed while papers were being listed.
    problem: str = ""

    @property
    def is_from_arxiv(self) -> bool:
        """Such a paper is the same one wherever it is met."""
        return bool(self.member or not self.path) and plain_id(self.id) is not None


def paper_at(path: Path, name: str, *, member: Member | None = None, problem: str = "") -> Paper:
    """`name` is what the paper is called without its suffix, possibly under some folders."""
    path = Path(os.path.realpath(path))
    source = f"{path}/{member.name}" if member else str(path)
    return Paper(plain_id(PurePath(name).name) or _storable(name), _storable(source), path, member, problem)


def _storable(name: str) -> str:
    """The same text in any locale, and one that reads back equal even if the name is not UTF-8."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
