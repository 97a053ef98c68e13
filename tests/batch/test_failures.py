"""Real processes are killed, starved and interrupted."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from symlink_cli import api
from symlink_cli.errors import SymlinkError

ROOT = Path(__file__).parents[2]
ALL_OK = dict.fromkeys(["a", "b", "gate", "z"], "ok")


def run(**options):
    return api.corpus("papers", "out", **{"workers": 1, "device": "cpu", **options})


def start(**options):
    return subprocess.Popen(
        [sys.executable, "-m", "symlink_cli", "corpus", "papers", "-o", "out", "--workers=1", "--device=cpu"],
        # A cap on the size of files would cut cached bytecode short too.
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"},
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_paper_that_hangs_is_stopped(files, gate):
    files.write({"papers/z.pdf": b"%PDF"})
    run(timeout=2)
    assert files.statuses() == {"gate": "timeout", "z": "no LaTeX"}


def test_a_paper_that_takes_too_much_memory_is_stopped(files):
    files.papers("z")
    files.write({"papers/huge.gz": files.gz("Let $x$ be one.\n\n" * 1_500_000)})
    run(max_memory=60)
    assert files.statuses() == {"huge": "memory", "z": "ok"}


def test_a_paper_that_kills_two_workers_fails_alone(files, gate, until):
    files.papers("z")
    with ThreadPoolExecutor() as threads:
        running = threads.submit(run)
        for _ in range(2):
            worker = gate.reader(os.getpid())
            worker.kill()
            until(lambda worker=worker: has_ended(worker))
        running.result()
    assert files.statuses() == {"gate": "crash", "z": "ok"}


def test_a_worker_killed_from_outside_costs_no_paper(files, gate):
    with ThreadPoolExecutor() as threads:
        running = threads.submit(run)
        worker = gate.reader(os.getpid())
        gate.become_a_paper()
        worker.kill()
        running.result()
    assert files.statuses() == {"gate": "ok"}


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_run_that_was_stopped_is_finished_by_the_same_command(files, gate, until, number, code):
    files.papers("a", "b", "z")
    with start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            worker = gate.reader(process.pid)
            until(lambda: sum(path.read_bytes().count(b"\n") for path in Path("out").glob("part-*")) == 2)
            with pytest.raises(SymlinkError, match="another run"):
                run()
        finally:
            process.send_signal(number)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == code
    until(lambda: has_ended(worker))
    gate.become_a_paper()
    assert run().n_new == 2
    assert files.statuses() == ALL_OK


def test_a_full_disk_loses_nothing(files):
    resource = pytest.importorskip("resource")
    files.papers(*ALL_OK)
    with start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))) as process:
        assert process.stderr.read().startswith("error: cannot write out/part-00000")
    assert process.returncode == 1
    assert 0 < run().n_new < 4
    assert files.statuses() == ALL_OK
