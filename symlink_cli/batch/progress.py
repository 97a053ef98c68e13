"""A bar with the rate and the time left."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import closing
from threading import Thread

from tqdm import tqdm

from symlink_cli.batch.papers import Paper
from symlink_cli.batch.records import Record


def with_progress(records: Generator[Record], papers: Iterable[Paper]) -> Generator[Record]:
    """`papers` are counted on the side, since listing thousands of bulk files should not hold up the work."""
    # Papers differ too much in size for a recent rate to say how long the rest will take.
    with closing(records), tqdm(unit=" papers", smoothing=0, leave=False, dynamic_ncols=True) as bar:

        def find_total() -> None:
            bar.total = sum(1 for _ in papers)
            bar.refresh()

        Thread(target=find_total, daemon=True).start()
        n_failed = 0
        for record in records:
            if record.outcome.status == "failed":
                n_failed += 1
                bar.set_postfix_str(f"{n_failed} failed", refresh=False)
            bar.update()
            yield record
