"""Worker processes, each watched by the thread that gave it a job, and replaced when it dies or passes a cap.

They are plain subprocesses: a caller's script needs no `__main__` guard, and a Dask worker, which may have no
`multiprocessing` children, uses them in the same way.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, TYPE_CHECKING, Any, TypeAlias, cast

import psutil

from symlink_cli.batch.papers import Paper
from symlink_cli.batch.records import Record, failed_record
from symlink_cli.batch.settings import Settings
from symlink_cli.errors import SymlinkError
from symlink_cli.limits import MEGABYTE

if TYPE_CHECKING:
    from symlink_cli.batch.steps import Draft

Job: TypeAlias = "Paper | Draft"

_TICK_SECONDS = 0.05
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


@dataclass(frozen=True, slots=True)
class Caps:
    """What one paper may take. Memory counts from the size of a worker that has loaded its models."""

    seconds: float
    megabytes: int


def paper_of(job: Job) -> Paper:
    return job if isinstance(job, Paper) else job.paper


def listen(pipe: IO[bytes], at_end: Callable[[], object] = lambda: None) -> SimpleQueue[Any]:
    """A queue of the objects that come down a pipe, and then None."""
    messages: SimpleQueue[Any] = SimpleQueue()

    def receive() -> None:
        try:
            with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    messages.put(pickle.load(pipe))
        finally:
            at_end()
            messages.put(None)

    Thread(target=receive, daemon=True).start()
    return messages


class _Worker:
    def __init__(self) -> None:
        # -P keeps a paper's own .py files, in the current folder, from being imported. In a session of its
        # own a worker gets no Ctrl-C, so that an interruption is never taken for a paper's failure.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "symlink_cli.batch.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
        )
        self._jobs = cast(IO[bytes], self.process.stdin)
        self._answers = listen(cast(IO[bytes], self.process.stdout))
        self._loaded_size = 0
        self.is_loaded = False

    def load(self, settings: Settings, with_models: bool) -> None:
        self._send((settings, with_models))
        answer = self._answers.get()
        if isinstance(answer, SymlinkError):
            raise answer
        self.is_loaded = answer is not None
        self._loaded_size = self.growth()

    def run(self, job: Job, caps: Caps) -> Record | Draft | None:
        """None if the process died. One that passes a cap is stopped."""
        self._send(job)
        # Ticks are counted, not read from a clock, so that time spent suspended is no paper's fault.
        for tick in count(1):
            with suppress(Empty):
                return cast("Record | Draft | None", self._answers.get(timeout=_TICK_SECONDS))
            if self.growth() > caps.megabytes * MEGABYTE:
                cause, reason = "memory", f"needed more than {caps.megabytes} MB (--max-memory)"
                break
            if tick * _TICK_SECONDS >= caps.seconds:
                cause, reason = "timeout", f"took more than {caps.seconds:g} seconds (--timeout)"
                break
        self.stop()
        return failed_record(paper_of(job), cause, reason)

    def growth(self) -> int:
        try:
            return int(psutil.Process(self.process.pid).memory_info().rss) - self._loaded_size
        except psutil.Error:
            return 0

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._jobs.close()

    def _send(self, message: object) -> None:
        # A dead worker shows in its answers.
        with suppress(OSError, ValueError):
            pickle.dump(message, self._jobs)
            self._jobs.flush()


class Crew:
    """It has as many workers as there are threads that call `run` at once."""

    def __init__(self, settings: Settings, caps: Caps, *, with_models: bool = True) -> None:
        self._settings, self._caps, self._with_models = settings, caps, with_models
        self._lock = Lock()
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._closed = False

    def run(self, job: Job) -> Record | Draft:
        """A job whose worker dies gets a second, new one: the first may have been killed from outside."""
        for is_retry in (False, True):
            worker, answer = self._take(new=is_retry), None
            try:
                if not worker.is_loaded:
                    worker.load(self._settings, self._with_models)
                answer = worker.run(job, self._caps) if worker.is_loaded else None
            finally:
                self._release(worker, sound=answer is not None)
            if answer is not None:
                return answer
        code = worker.process.returncode
        ending = f"signal {-code}" if code < 0 else f"exit status {code}"
        if not worker.is_loaded:
            raise SymlinkError(
                f"a worker died while starting ({ending}); if memory is short, lower --workers"
            )
        return failed_record(paper_of(job), "crash", f"two workers died on this paper ({ending})")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers)
        for worker in workers:
            worker.stop()

    def _take(self, *, new: bool) -> _Worker:
        with self._lock:
            if self._closed:
                raise CancelledError
            worker = self._idle.pop() if self._idle and not new else _Worker()
            self._workers.add(worker)
            return worker

    def _release(self, worker: _Worker, *, sound: bool) -> None:
        # Memory that one paper leaves behind must not count against the next.
        keep = (
            sound and worker.process.poll() is None and worker.growth() < self._caps.megabytes * MEGABYTE / 2
        )
        if not keep:
            worker.stop()
        with self._lock:
            if keep:
                self._idle.append(worker)
            else:
                self._workers.discard(worker)
