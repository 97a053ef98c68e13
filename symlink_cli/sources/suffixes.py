"""How the names of a paper's files end."""

from __future__ import annotations

import os

TEX_SUFFIXES = (".tex", ".ltx", ".latex")
ARCHIVE_SUFFIXES = (".gz", ".tgz", ".tar", ".zip")
PAPER_SUFFIXES = (*TEX_SUFFIXES, *ARCHIVE_SUFFIXES, ".pdf", ".txt")


def without_suffix(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    if suffix.lower() == ".gz" and stem.lower().endswith((".tar", ".tex")):
        return os.path.splitext(stem)[0]
    return stem if suffix.lower() in PAPER_SUFFIXES else name
