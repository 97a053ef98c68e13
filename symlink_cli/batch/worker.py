"""The program of a worker process. It takes pickled jobs on standard input and answers on standard output."""

from __future__ import annotations

import gc
import os
import pickle
import sys
from queue import Empty
from typing import IO

from symlink_cli.batch.crew import Job, listen, paper_of
from symlink_cli.batch.papers import Paper
from symlink_cli.batch.records import Record, error_record
from symlink_cli.batch.settings import Settings
from symlink_cli.batch.steps import Draft, Models, finish, read
from symlink_cli.errors import SymlinkError

# A cluster outlives a client that was killed, and should not keep that run's models in memory for ever.
_IDLE_SECONDS = 900


def work(job: Job, settings: Settings, models: Models | None) -> Record | Draft:
    """Without `models`, a paper goes back as a draft, and returns for its record once they have run."""
    try:
        if not isinstance(job, Paper):
            return finish(job, settings)
        return finish(models.apply([read(job)])[0], settings) if models else read(job)
    except Exception as error:
        return error_record(paper_of(job), error)


def _answer(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    # A library that prints must not write among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Input ends when the parent does, however it died. That stops a worker even in the midst of a paper.
    jobs = listen(sys.stdin.buffer, at_end=lambda: os._exit(0))
    settings, with_models = jobs.get()
    try:
        models = Models(settings, threads=1) if with_models else None
    except SymlinkError as error:
        _answer(answers, error)
        return
    # A paper becomes many small objects without cycles, which the collector would walk again and again.
    gc.freeze()
    gc.set_threshold(100_000)
    _answer(answers, "ready")
    while True:
        _answer(answers, work(jobs.get(timeout=_IDLE_SECONDS), settings, models))


if __name__ == "__main__":
    try:
        _serve()
    except (Empty, BrokenPipeError):
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    # An orderly exit would wait for the thread that reads standard input.
    os._exit(1)
