"""Measure `symlink corpus`: memory over a long run, two workers against one, Dask, and papers an hour.

    python benchmarks/corpus_run.py PAPERS [--parts memory scaling dask] [--papers N] [--sample N]

PAPERS holds a folder for each paper. Those with --min-kb to --max-kb of TeX are packed as on arXiv, and
repeated under new ids; nothing is cached between repeats. Times are of whole processes. Use an idle machine.
"""

import argparse
import io
import json
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

from symlink_cli.errors import SymlinkError
from symlink_cli.limits import MEGABYTE
from symlink_cli.sources import read_paper

PARTS = ("memory", "scaling", "dask")
ARXIV_PAPERS = 2_500_000


class Source(NamedTuple):
    kilobytes: float
    packed: bytes


class Run(NamedTuple):
    """`memory` has the megabytes of the main process and of all processes, twice a second."""

    n_papers: int
    kilobytes: float
    seconds: float
    memory: list[tuple[float, float]]

    def __str__(self):
        return (
            f"{self.n_papers} papers of {self.kilobytes:.0f} KB on average in {self.seconds:.1f} s, "
            f"{self.n_papers / self.seconds * 3600:,.0f} an hour"
        )


def load_sources(folder, least, most):
    """A paper's size is that of the .tex files that it really includes."""
    for paper in sorted(path for path in folder.iterdir() if path.is_dir()):
        if sum(path.stat().st_size for path in paper.rglob("*.tex")) > 4000 * most:
            continue
        try:
            files = read_paper(paper, confined=True).files
        except SymlinkError:
            continue
        kilobytes = sum((paper / file).stat().st_size for file in files if file.endswith(".tex")) / 1000
        if least <= kilobytes <= most:
            buffer = io.BytesIO()
            with tarfile.open(fileobj=buffer, mode="w:gz", dereference=True) as archive:
                archive.add(paper, ".")
            yield Source(kilobytes, buffer.getvalue())


def write_bulk(path, sources):
    with tarfile.open(path, "w") as archive:
        for number, source in enumerate(sources, 1):
            entry = tarfile.TarInfo(f"2301/2301.{number:05}.gz")
            entry.size = len(source.packed)
            archive.addfile(entry, io.BytesIO(source.packed))


def run_corpus(sources, n_papers, *options):
    chosen = list(islice(cycle(sources), n_papers))
    with tempfile.TemporaryDirectory() as folder:
        bulk, output = Path(folder, "arXiv_src_2301_001.tar"), Path(folder, "out")
        write_bulk(bulk, chosen)
        command = [
            sys.executable,
            "-m",
            "symlink_cli",
            "corpus",
            bulk,
            "-o",
            output,
            "--device=cpu",
            *options,
        ]
        memory, start = [], time.perf_counter()
        process = psutil.Popen(command, stdout=subprocess.DEVNULL)
        while not has_ended(process):
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss / MEGABYTE for each in (process, *process.children(True))]
                memory.append((sizes[0], sum(sizes)))
        seconds = time.perf_counter() - start
        lines = (line for shard in output.glob("*.jsonl") for line in shard.read_bytes().splitlines())
        statuses = [json.loads(line)["status"] for line in lines]
    if statuses != ["ok"] * n_papers:
        raise SystemExit(f"of {n_papers} papers, {statuses.count('ok')} are ok in {len(statuses)} records")
    return Run(n_papers, statistics.mean(source.kilobytes for source in chosen), seconds, memory)


def has_ended(process):
    try:
        process.wait(0.5)
    except psutil.TimeoutExpired:
        return False
    return True


def print_memory(run):
    print("  quarter of the run   main process, peak MB   all processes, peak MB")
    for quarter in range(4):
        samples = run.memory[len(run.memory) * quarter // 4 : len(run.memory) * (quarter + 1) // 4]
        if samples:
            main, total = map(max, zip(*samples, strict=True))
            print(f"  {quarter + 1:>18}   {main:>21.0f}   {total:>22.0f}")


def print_projection(run, n_workers):
    core_hours = ARXIV_PAPERS * run.seconds / run.n_papers * n_workers / 3600
    print(f"  at that rate, {ARXIV_PAPERS:,} papers take {core_hours:,.0f} core-hours")


def run_on_dask(sources, n_papers, n_workers, *options):
    """The cluster is up before the clock starts; its workers load the model after."""
    from distributed import LocalCluster

    with LocalCluster(n_workers=n_workers, threads_per_worker=1, dashboard_address="127.0.0.1:0") as cluster:
        return run_corpus(sources, n_papers, "--scheduler", cluster.scheduler_address, *options)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="PAPERS")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--papers", type=int, default=1000, help="papers in the memory part")
    parser.add_argument("--sample", type=int, default=120, help="papers in each run of the other parts")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--min-kb", type=float, default=50)
    parser.add_argument("--max-kb", type=float, default=180)
    parser.add_argument("--model", help="a model other than the bundled one")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)

    sources = list(load_sources(arguments.folder, arguments.min_kb, arguments.max_kb))
    if not sources:
        raise SystemExit("no paper has that size")
    print(f"{len(sources)} different papers")
    model = ["--model", arguments.model] if arguments.model else []
    workers = arguments.workers

    @cache
    def on_pool(n_papers, n_workers):
        run = run_corpus(sources, n_papers, f"--workers={n_workers}", *model)
        print(f"--workers {n_workers}: {run}")
        print_projection(run, n_workers)
        return run

    if "memory" in arguments.parts:
        print_memory(on_pool(arguments.papers, workers))
    if "scaling" in arguments.parts:
        one, several = on_pool(arguments.sample, 1), on_pool(arguments.sample, workers)
        print(f"{workers} workers are {one.seconds / several.seconds:.2f} times as fast as one")
    if "dask" in arguments.parts:
        pool, dask = (
            on_pool(arguments.sample, workers),
            run_on_dask(sources, arguments.sample, workers, *model),
        )
        print(
            f"Dask, {workers} workers: {dask}; {dask.seconds / pool.seconds - 1:+.0%} time against the pool"
        )


if __name__ == "__main__":
    main()
