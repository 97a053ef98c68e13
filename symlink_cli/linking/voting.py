"""How an ensemble settles on a pair's label."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from symlink_cli.errors import SymlinkError


def elect(ballots: Sequence[str | None], votes: int) -> str | None:
    """The commonest label, if it has at least `votes` ballots. A ballot of None is for no relation."""
    tally = Counter(label for label in ballots if label is not None).most_common(1)
    return tally[0][0] if tally and tally[0][1] >= votes else None


def check_votes(votes: int, n_voters: int) -> int:
    if not 1 <= votes <= n_voters:
        raise SymlinkError(f"--votes must be from 1 to {n_voters}, the number of voters in this model")
    return votes
