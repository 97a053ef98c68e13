"""Glossaries for many papers, in a folder of shards."""

from __future__ import annotations

import os
import time
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from symlink_cli.api.rendering import check_format
from symlink_cli.batch.crew import Caps
from symlink_cli.batch.inputs import Inputs
from symlink_cli.batch.ledger import CorpusSummary, Ledger, failed_sources
from symlink_cli.batch.papers import Paper
from symlink_cli.batch.records import Record, error_record, failed_record
from symlink_cli.batch.running import run_on_cores, run_with_shared_models
from symlink_cli.batch.settings import PinnedModel, Settings
from symlink_cli.batch.shards import open_shards
from symlink_cli.errors import SymlinkError
from symlink_cli.extras import require_extra
from symlink_cli.formats.names import CORPUS_FORMATS
from symlink_cli.limits import PAPER_MEGABYTES, PAPER_SECONDS
from symlink_cli.linking.loading import DEFAULT_MODEL
from symlink_cli.runtime.devices import choose_device, n_cores
from symlink_cli.sources import NoSourceError
from symlink_cli.sources.arxiv import fetch


def corpus(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    format: str = "jsonl",
    annotations: bool = False,
    measurements: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float = PAPER_SECONDS,
    max_memory: int = PAPER_MEGABYTES,
    retry_failed: bool = False,
    model: str | Path | None = None,
    measure_model: str | Path | None = None,
    device: str = "auto",
    votes: int | None = None,
    progress: bool = False,
) -> CorpusSummary:
    """Give every paper under `paths` exactly one record in the folder `output`, unless it has one.

    A path is a paper, a folder of papers, a bulk file of arXiv, an arXiv id, or a list of these ("-" for
    standard input). `timeout` (seconds) and `max_memory` (MB) cap each paper. `scheduler` is the address of a
    Dask scheduler to use in place of local `workers`. Workers load the models, so these are given by name.
    """
    started = time.monotonic()
    check_format(format, CORPUS_FORMATS)
    if format == "parquet":
        require_extra("parquet", "--format parquet")
    if scheduler:
        require_extra("dask", "--scheduler")
    if min(timeout, max_memory, 1 if workers is None else workers) <= 0:
        raise SymlinkError("workers, timeout and max_memory must be above zero")
    inputs = Inputs([paths] if isinstance(paths, str | os.PathLike) else paths, Path(output))
    if not any(inputs):
        raise SymlinkError("found no papers: give .tex files, archives, folders of them, or a list of paths")
    settings = Settings(
        model=PinnedModel.of(model or DEFAULT_MODEL),
        measure_model=PinnedModel.of(measure_model or "measure") if measurements or measure_model else None,
        # This machine's devices say nothing of a cluster's.
        device=("cpu" if device == "auto" else device) if scheduler else choose_device(device),
        votes=votes,
        annotations=annotations,
    )
    with open_shards(Path(output), {**settings.options(), "format": format}) as shards:
        if retry_failed:
            shards.remove(failed_sources(shards.outcomes(), inputs))
        ledger = Ledger(shards.outcomes())
        papers = map(_downloaded, ledger.pending(inputs))
        records = _run(papers, settings, Caps(timeout, max_memory), workers, scheduler)
        if progress:
            from symlink_cli.batch.progress import with_progress

            records = with_progress(records, ledger.pending(inputs))
        with closing(records):
            for record in records:
                shards.add(record)
                ledger.summary.count(record.outcome)
                ledger.summary.n_new += 1
    return replace(ledger.summary, seconds=time.monotonic() - started)


def _downloaded(paper: Paper) -> Paper | Record:
    try:
        return paper if paper.path else replace(paper, path=fetch(paper.id).absolute())
    except NoSourceError as error:
        return error_record(paper, error)
    except SymlinkError as error:
        return failed_record(paper, "download", str(error))


def _run(
    papers: Iterable[Paper | Record],
    settings: Settings,
    caps: Caps,
    workers: int | None,
    scheduler: str | None,
) -> Generator[Record]:
    if scheduler:
        from symlink_cli.batch.cluster import run_on_cluster

        return run_on_cluster(papers, settings, caps, scheduler)
    run = run_on_cores if settings.device == "cpu" else run_with_shared_models
    return run(papers, settings, caps, workers or n_cores())
