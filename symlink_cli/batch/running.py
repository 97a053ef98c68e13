"""Turn a stream of papers into a stream of records on this machine, holding only a few at a time."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from queue import SimpleQueue
from typing import TYPE_CHECKING, TypeAlias, cast

from symlink_cli.batch.crew import Caps, Crew, Job
from symlink_cli.batch.papers import Paper
from symlink_cli.batch.records import Record, error_record
from symlink_cli.batch.settings import Settings
from symlink_cli.sources import read_paper_bytes

if TYPE_CHECKING:
    from symlink_cli.batch.steps import Draft, Models

Submit: TypeAlias = "Callable[[Job], Future[Record | Draft]]"

# A GPU gets this much at once, while the workers read as many papers ahead.
_BATCH_CHARACTERS = 2_000_000
_BATCH_PAPERS = 32


def completed(
    submit: Submit, jobs: Iterable[Job | Record], room: Callable[[], int]
) -> Iterator[Record | Draft]:
    """Results as they come, with at most `room()` jobs under way. A record passes straight through."""
    done: SimpleQueue[Future[Record | Draft]] = SimpleQueue()
    n_pending = 0
    for job in jobs:
        if isinstance(job, Record):
            yield job
            continue
        submit(job).add_done_callback(done.put)
        n_pending += 1
        while n_pending >= room() or not done.empty():
            n_pending -= 1
            yield done.get().result()
    for _ in range(n_pending):
        yield done.get().result()


def run_on_cores(
    papers: Iterable[Paper | Record], settings: Settings, caps: Caps, n_workers: int
) -> Generator[Record]:
    """Each worker has its own single-threaded models, and takes a paper from source to record."""
    with _workers(Crew(settings, caps), n_workers) as submit:
        yield from cast(Iterator[Record], completed(submit, papers, lambda: 4 * n_workers))


def run_with_shared_models(
    papers: Iterable[Paper | Record], settings: Settings, caps: Caps, n_workers: int
) -> Generator[Record]:
    """For a GPU: workers read papers and build their glossaries, and this process runs the models between."""
    from symlink_cli.batch.steps import Models

    models = Models(settings, threads=None)
    room = _BATCH_PAPERS + 2 * n_workers
    with _workers(Crew(settings, caps, with_models=False), n_workers) as submit:
        annotated = _in_batches(models, completed(submit, papers, lambda: room))
        yield from cast(Iterator[Record], completed(submit, annotated, lambda: room))


@contextmanager
def _workers(crew: Crew, n_workers: int) -> Iterator[Submit]:
    with ThreadPoolExecutor(n_workers) as threads, closing(crew):
        yield lambda job: threads.submit(crew.run, job)


def _in_batches(models: Models, results: Iterable[Record | Draft]) -> Iterator[Record | Draft]:
    batch: list[Draft] = []
    n_characters = 0
    for result in results:
        if isinstance(result, Record):
            yield result
            continue
        batch.append(result)
        n_characters += sum(len(paragraph.text) for paragraph in result.document.paragraphs)
        if len(batch) == _BATCH_PAPERS or n_characters >= _BATCH_CHARACTERS:
            yield from _applied(models, batch)
            batch, n_characters = [], 0
    yield from _applied(models, batch)


def _applied(models: Models, batch: list[Draft]) -> list[Record | Draft]:
    """A batch that fails is taken paper by paper, so that only the one at fault is lost."""
    from symlink_cli.batch.steps import Draft

    try:
        return list(models.apply(batch))
    except Exception as error:
        if len(batch) == 1:
            # If even this fails, the device is at fault: the run stops, rather than fail every paper.
            models.apply(
                [Draft(batch[0].paper, read_paper_bytes(b"Let $m$ be the mass, 2 kg.", "trial.tex"))]
            )
            return [error_record(batch[0].paper, error)]
    return [result for draft in batch for result in _applied(models, [draft])]
