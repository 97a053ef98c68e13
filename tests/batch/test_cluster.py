import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dask.config
import pytest
from distributed import LocalCluster

from symlink_cli import api
from symlink_cli.errors import SymlinkError


@pytest.fixture
def cluster(files):
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory="dask",
    ) as cluster:
        yield cluster


def test_a_cluster_that_loses_a_worker_writes_what_the_local_pool_does(files, gate, cluster):
    files.papers(*"abcdxyz")
    files.write({"papers/empty.tex": b""})
    with ThreadPoolExecutor() as threads:
        running = threads.submit(api.corpus, "papers", "out", scheduler=cluster.scheduler_address)
        dask_worker = gate.reader(os.getpid()).parent()
        assert dask_worker.pid in [nanny.pid for nanny in cluster.workers.values()]
        gate.become_a_paper()
        dask_worker.kill()
        assert running.result().statuses == {"ok": 8, "failed": 1}
    api.corpus("papers", "local", workers=2, device="cpu")
    assert Path("out/part-00000.jsonl").read_bytes() == Path("local/part-00000.jsonl").read_bytes()


def test_a_scheduler_that_has_gone_is_named(files):
    files.papers("a")
    options = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=0, host="127.0.0.1", **options) as cluster:
        address = cluster.scheduler_address
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}),
        pytest.raises(SymlinkError, match="cannot reach a Dask scheduler"),
    ):
        api.corpus("papers", "out", scheduler=address)
