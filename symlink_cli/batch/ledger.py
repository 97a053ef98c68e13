"""Which papers have a record, what the others are to be called, and how they have all fared."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from symlink_cli.batch.papers import Paper
from symlink_cli.batch.records import Outcome


@dataclass(slots=True)
class CorpusSummary:
    """Counts of all the records in the output folder. `n_new` of them are from this run."""

    statuses: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    # One paper for each cause.
    examples: dict[str, Outcome] = field(default_factory=dict)
    n_new: int = 0
    seconds: float = 0.0

    def count(self, outcome: Outcome) -> None:
        self.statuses[outcome.status] += 1
        if outcome.cause:
            self.causes[outcome.cause] += 1
            self.examples.setdefault(outcome.cause, outcome)


@dataclass(slots=True)
class _Known:
    sources: set[str] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)

    def add(self, paper: Paper | Outcome) -> None:
        self.sources.add(paper.source)
        self.ids.add(paper.id)

    def __contains__(self, paper: Paper) -> bool:
        return paper.source in self.sources or (paper.is_from_arxiv and paper.id in self.ids)


class Ledger:
    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        self.summary = CorpusSummary()
        self._done = _Known()
        for outcome in outcomes:
            self._done.add(outcome)
            self.summary.count(outcome)

    def pending(self, papers: Iterable[Paper]) -> Iterator[Paper]:
        """Those without a record, once each. One whose id is taken gets a number: `main`, then `main-2`."""
        met = _Known()
        numbers: dict[str, int] = {}
        for paper in papers:
            if paper in self._done or paper in met:
                continue
            name = paper.id
            while paper.id in self._done.ids or paper.id in met.ids:
                numbers[name] = numbers.get(name, 1) + 1
                paper = replace(paper, id=f"{name}-{numbers[name]}")
            met.add(paper)
            yield paper


def failed_sources(outcomes: Iterable[Outcome], papers: Iterable[Paper]) -> set[str]:
    """The sources of the failed records that these papers would replace."""
    failed = {outcome.source: outcome.id for outcome in outcomes if outcome.status == "failed"}
    given = _Known()
    for paper in papers:
        # A bulk file that was damaged has a record of its own, which a sound copy does not bring back.
        given.sources.update({paper.source, str(paper.path)} & failed.keys())
        if paper.is_from_arxiv:
            given.ids.add(paper.id)
    return {source for source, name in failed.items() if source in given.sources or name in given.ids}
