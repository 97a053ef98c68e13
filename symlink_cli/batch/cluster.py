"""Run papers on a Dask cluster. Each of its threads drives a worker process, as a local thread does."""

from __future__ import annotations

import os
import time
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, cast
from uuid import uuid4

from distributed import Client, KilledWorker

from symlink_cli.batch.crew import Caps, Crew, Job, paper_of
from symlink_cli.batch.papers import Paper
from symlink_cli.batch.records import Record, failed_record
from symlink_cli.batch.running import completed
from symlink_cli.batch.settings import Settings
from symlink_cli.errors import SymlinkError

if TYPE_CHECKING:
    from symlink_cli.batch.steps import Draft

_RECOUNT_SECONDS = 5
# In a Dask worker, the crew of each run that it serves.
_crews: dict[str, Crew] = {}


def run_on_cluster(
    papers: Iterable[Paper | Record], settings: Settings, caps: Caps, address: str
) -> Generator[Record]:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SymlinkError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    run = uuid4().hex

    @lru_cache(maxsize=1)
    def room_in(_period: float) -> int:
        """Workers come and go, as their batch jobs start and end."""
        return 4 * max(1, sum(client.nthreads().values()))

    with client:
        submit = partial(_submit, client, run, settings, caps)
        try:
            results = completed(submit, papers, lambda: room_in(time.monotonic() // _RECOUNT_SECONDS))
            yield from cast(Iterator[Record], results)
        except (OSError, CancelledError) as error:
            raise SymlinkError(f"lost the Dask scheduler at {address}; run again to go on") from error
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(_dismiss, run, on_error="ignore")


def _submit(client: Client, run: str, settings: Settings, caps: Caps, job: Job) -> Future[Record | Draft]:
    result: Future[Record | Draft] = Future()

    def settle(task: Future[Record | Draft]) -> None:
        try:
            result.set_result(task.result())
        except KilledWorker:
            result.set_result(
                failed_record(paper_of(job), "crash", "several Dask workers died on this paper")
            )
        except Exception as error:
            result.set_exception(error)

    client.get_executor(pure=False).submit(_run_paper, run, settings, caps, job).add_done_callback(settle)
    return result


def _run_paper(run: str, settings: Settings, caps: Caps, paper: Paper) -> Record | Draft:
    # Otherwise one machine without the data would quickly fail the whole corpus.
    if paper.path and not paper.problem and not os.path.lexists(paper.path):
        raise SymlinkError(f"a Dask worker cannot see {paper.path}; all machines need the papers at one path")
    return _crews.setdefault(run, Crew(settings, caps)).run(paper)


def _dismiss(run: str) -> None:
    if run in _crews:
        # It stays listed, so that a task which is still queued starts no process.
        _crews[run].close()
