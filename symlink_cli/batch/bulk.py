"""List the papers in one of arXiv's bulk files, reading only its headers."""

from __future__ import annotations

import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from symlink_cli.batch.papers import Member, Paper, paper_at
from symlink_cli.sources.arxiv import plain_id
from symlink_cli.sources.signatures import is_archive
from symlink_cli.sources.suffixes import TEX_SUFFIXES, without_suffix

_UNREADABLE = (OSError, ValueError, tarfile.TarError)


def papers_in_file(path: Path, name: str) -> Iterator[Paper]:
    """The papers of a bulk file; any other file is one paper."""
    members, damage = _members(path) if path.suffix.lower() == ".tar" and path.is_file() else ([], "")
    if not _is_bulk(members):
        # What is left of a tar that ends within its first header would pass for plain text.
        is_stub = damage and 0 < path.stat().st_size < tarfile.BLOCKSIZE and not is_archive(path.read_bytes())
        yield paper_at(path, name, problem=f"{path.name}: the archive is truncated" if is_stub else "")
        return
    for member in members:
        yield paper_at(path, _stem(member), member=member)
    # A file that ends inside a paper shows in that paper's record.
    if damage and members[-1].offset + members[-1].size <= path.stat().st_size:
        problem = f"{path.name}: the archive is truncated or damaged after {members[-1].name} ({damage})"
        yield paper_at(path, name, problem=problem)


def _members(path: Path) -> tuple[list[Member], str]:
    """The files that can be listed, and why those are not all, if they are not."""
    members: list[Member] = []
    try:
        with path.open("rb") as file, tarfile.open(fileobj=file, mode="r:") as archive:
            for entry in archive:
                if entry.isfile() and not PurePosixPath(entry.name).name.startswith("."):
                    members.append(Member(entry.name, entry.offset_data, entry.size))
            # A header that is cut short or corrupt looks to tarfile like the end of the archive.
            file.seek(archive.offset)
            ended = file.read(tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE)
    except _UNREADABLE as error:
        return members, str(error)
    return members, "" if ended else "its end is missing"


def _is_bulk(members: list[Member]) -> bool:
    has_tex = any(member.name.lower().endswith(TEX_SUFFIXES) for member in members)
    return not has_tex and any(m.name.endswith(".gz") or plain_id(_stem(m)) for m in members)


def _stem(member: Member) -> str:
    return without_suffix(PurePosixPath(member.name).name)
