import json
import multiprocessing
import runpy
import signal
import socket
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

from symlink_cli.errors import SymlinkError
from symlink_cli.training.loop import Objective, Run, Schedule, fit

SCHEDULE = Schedule(learning_rate=0.1, head_learning_rate=0.1, epochs=3, decay="constant", weight_decay=0)


class Climb(Objective):
    """One number that rises at each step, and is best at 0.3."""

    def __init__(self):
        super().__init__()
        self.height = nn.Parameter(torch.zeros(1))

    def batches(self, rng):
        return [None] * 3

    def forward(self, batch):
        return -self.height.sum()

    def evaluate(self):
        return {"closeness": -abs(self.height.item() - 0.3)}


def test_the_best_checkpoint_is_kept_and_every_score_logged(tmp_path):
    climb = Climb()
    progress = fit(climb, SCHEDULE, Run(folder=tmp_path, device="cpu"))
    assert (progress.best_step, climb.height.item()) == (3, pytest.approx(0.3))
    rows = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert [row["step"] for row in rows] == [3, 6, 9]
    assert set(rows[0]) == {"step", "loss", "closeness"}


def test_a_run_is_neither_overwritten_nor_mixed_with_another(tmp_path):
    fit(Climb(), SCHEDULE, Run(folder=tmp_path, device="cpu"), identity="these data")
    with pytest.raises(SymlinkError, match="add --resume"):
        fit(Climb(), SCHEDULE, Run(folder=tmp_path, device="cpu"), identity="these data")
    with pytest.raises(SymlinkError, match="other data or options"):
        fit(Climb(), SCHEDULE, Run(folder=tmp_path, device="cpu", resume=True), identity="those data")


@pytest.mark.parametrize("stand_in", ["metrics.jsonl", "best.safetensors"])
def test_a_damaged_checkpoint_is_named(tmp_path, stand_in):
    fit(Climb(), SCHEDULE, Run(folder=tmp_path, device="cpu"))
    (tmp_path / stand_in).replace(tmp_path / "checkpoint.safetensors")
    with pytest.raises(SymlinkError, match=r"checkpoint\.safetensors is damaged"):
        fit(Climb(), SCHEDULE, Run(folder=tmp_path, device="cpu", resume=True))


@pytest.fixture
def launch(scibert_layout, definitions):
    """Runs `train re` in new processes and gives their exit codes. A fork server imports torch only once."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs a fork server")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["symlink_cli.training.re", "transformers.models.bert.modeling_bert"])
    script = str(Path(__file__).with_name("loop_process.py"))
    defaults = {"train": definitions, "encoder": scibert_layout, "device": "cpu", "learning_rate": 1e-3}

    def start(options, environment, fatal_batch):
        arguments = {"options": defaults | options, "environment": environment, "fatal_batch": fatal_batch}
        process = context.Process(target=runpy.run_path, args=(script, {"ARGUMENTS": arguments}), daemon=True)
        process.start()
        return process

    def launch(*, environments=({},), fatal_batch=None, **options):
        processes = [start(options, environment, fatal_batch) for environment in environments]
        for process in processes:
            process.join(timeout=180)
        return [process.exitcode for process in processes]

    return launch


def test_a_killed_run_resumes_to_the_same_bytes(launch, tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    options = {"max_steps": 7, "eval_every": 3, "checkpoint_every": 2, "seeds": 2, "regularizer": "rdrop"}
    assert launch(output=whole, **options) == [0]
    # In the second seed, between two checkpoints.
    assert launch(output=broken, fatal_batch=2 * 7 + 2 * 5 + 1, **options) == [-signal.SIGKILL]
    assert not (broken / "symlink.json").exists()
    # Only the last three steps are left, so this would be fatal to a run that began again.
    assert launch(output=broken, fatal_batch=2 * 3 + 1, resume=True, **options) == [0]
    for name in ("re/seed-0.safetensors", "re/seed-1.safetensors", "checkpoints/re-1/metrics.jsonl"):
        assert (broken / name).read_bytes() == (whole / name).read_bytes()


def test_two_cpu_processes_share_the_batches_of_one_run(launch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1]), "WORLD_SIZE": "2"}
    ranks = [{**group, "LOCAL_WORLD_SIZE": "2", "RANK": rank, "LOCAL_RANK": rank} for rank in "01"]
    options = {"max_steps": 4, "dropout": 0.0, "seeds": 2}
    assert launch(output=tmp_path / "two", environments=ranks, accumulation=1, **options) == [0, 0]
    assert launch(output=tmp_path / "one", accumulation=2, **options) == [0]
    one, two = (load_file(tmp_path / name / "re/seed-1.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(one["classifier.weight"], two["classifier.weight"], atol=1e-5, rtol=0)
