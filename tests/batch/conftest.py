import errno
import gzip
import io
import json
import os
import tarfile
import time
from pathlib import Path

import psutil
import pytest

DOCUMENT = "\\documentclass{article}\n\\begin{document}\n%s\n\\end{document}\n"


class Files:
    """Makes papers in the current folder, and reads the records that come of them."""

    @staticmethod
    def tex(body="Let $m$ be the mass of the ball."):
        return (DOCUMENT % body).encode()

    def gz(self, *body):
        return gzip.compress(self.tex(*body))

    @staticmethod
    def tar(members):
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for name, data in members.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
        return buffer.getvalue()

    @staticmethod
    def write(files):
        for name, data in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(data)

    def papers(self, *names):
        self.write({f"papers/{name}.tex": self.tex() for name in names})

    @staticmethod
    def records(folder="out"):
        lines = [line for shard in Path(folder).glob("*.jsonl") for line in shard.read_bytes().splitlines()]
        records = {record["id"]: record for record in map(json.loads, lines)}
        assert len(records) == len(lines), "a paper has two records"
        return records

    def statuses(self, folder="out"):
        return {name: record["cause"] or "ok" for name, record in self.records(folder).items()}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Gate:
    """A paper that is a named pipe, and so holds its worker for as long as a test likes."""

    def __init__(self, name):
        self.path = Path(name).absolute()
        self.path.parent.mkdir(exist_ok=True)
        os.mkfifo(self.path)
        self._ends = []

    def reader(self, root):
        """The descendant of process `root` that is reading the paper, once there is one."""
        self._ends.append(wait_for(self._open))
        return wait_for(lambda: next(filter(self._holds, psutil.Process(root).children(True)), None))

    def become_a_paper(self):
        """For whoever comes next. One who is waiting already goes on waiting."""
        self.path.with_suffix(".new").write_bytes(Files.tex())
        self.path.with_suffix(".new").replace(self.path)

    def close(self):
        for end in self._ends:
            os.close(end)

    def _open(self):
        try:
            return os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            if error.errno != errno.ENXIO:
                raise

    def _holds(self, process):
        try:
            return any(link.readlink() == self.path for link in Path(f"/proc/{process.pid}/fd").iterdir())
        except OSError:
            return False


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Files()


@pytest.fixture
def gate(files):
    if not Path("/proc/self/fd").is_dir():
        pytest.skip("needs /proc to find the worker that reads a paper")
    gate = Gate("papers/gate.tex")
    yield gate
    gate.close()


@pytest.fixture
def until():
    return wait_for
