"""The training loop of every model, on one CPU, one GPU or several processes."""

from __future__ import annotations

import hashlib
import json
import math
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn
from tqdm import tqdm

from symlink_cli.errors import SymlinkError
from symlink_cli.networks.weights import load_weights, save_weights, trained_weights
from symlink_cli.runtime.devices import choose_device
from symlink_cli.training.checkpoints import Progress, load_checkpoint, save_checkpoint

Batch = TypeVar("Batch")


class Objective(nn.Module, ABC, Generic[Batch]):
    """What a recipe trains: the network with its data. All its randomness comes from torch or `rng`."""

    @abstractmethod
    def batches(self, rng: random.Random) -> Sequence[Batch]:
        """One epoch, shuffled. Cheap: an epoch is drawn again to count steps and to resume."""

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """The loss."""

    @abstractmethod
    def evaluate(self) -> dict[str, float]:
        """Dev scores. The first decides which checkpoint is best; with none, the last one is."""


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """`head_learning_rate` is for all but the transformer. A step is `accumulation` batches a process."""

    learning_rate: float
    head_learning_rate: float
    epochs: int
    max_steps: int | None = None
    warmup_steps: int = 100
    decay: Literal["linear", "cosine", "onecycle", "constant"] = "linear"
    accumulation: int = 1
    weight_decay: float = 0.01
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Run:
    """Where and how a training run goes; none of it changes the result of a step.

    `folder` takes the checkpoint, the best weights and `metrics.jsonl`. Without `eval_every` the dev set
    is scored once an epoch.
    """

    folder: Path
    resume: bool = False
    device: str = "auto"
    eval_every: int | None = None
    checkpoint_every: int = 100


def fit(
    objective: Objective[Any], schedule: Schedule, run: Run, *, identity: object = None
) -> Progress | None:
    """Train, and leave the best weights in `objective`. Returns None in all processes but the main one.

    A run resumes only with the schedule and the `identity` (data and settings, by `repr`) that it began with.
    """
    accelerator = _accelerator(run.device)
    per_step = schedule.accumulation * accelerator.num_processes
    n_batches = sum(len(_epoch(objective, schedule, epoch)) for epoch in range(schedule.epochs))
    n_steps = schedule.max_steps or math.ceil(n_batches / per_step)
    eval_every = run.eval_every or math.ceil(n_batches / per_step / schedule.epochs)
    parallel, optimizer = accelerator.prepare(objective, _optimizer(objective, schedule))
    rates = [group["lr"] for group in optimizer.param_groups]
    signature = hashlib.sha256(repr((asdict(schedule), per_step, identity)).encode()).hexdigest()
    progress = _begin(objective, optimizer, run, signature)
    accelerator.wait_for_everyone()

    stream = islice(_stream(objective, schedule), progress.step * per_step, None)
    main = accelerator.is_main_process
    with tqdm(total=n_steps, initial=progress.step, unit="step", disable=None if main else True) as bar:
        while progress.step < n_steps:
            # Seeding each step makes a resumed run the same as an unbroken one, with no state to store.
            torch.manual_seed(hash((schedule.seed, progress.step, accelerator.process_index)))
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * _rate_factor(schedule, progress.step, n_steps)
            batches = list(islice(stream, per_step))[accelerator.process_index :: accelerator.num_processes]
            progress.losses.append(_step(accelerator, parallel, optimizer, batches))
            progress.step += 1
            bar.set_postfix(loss=f"{progress.losses[-1]:.3f}", refresh=False)
            bar.update()
            scoring = progress.step % eval_every == 0 or progress.step == n_steps
            if main and scoring:
                _score(objective, progress, run.folder, n_steps)
            if main and (scoring or progress.step % run.checkpoint_every == 0):
                save_checkpoint(run.folder, objective, optimizer, progress)
    accelerator.wait_for_everyone()
    load_weights(objective, run.folder / "best.safetensors")
    objective.eval()
    return progress if main else None


def _accelerator(device: str) -> Accelerator:
    device = choose_device(device)
    if device == "cuda":
        precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    else:
        precision = "bf16" if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else "no"
    handlers = [DistributedDataParallelKwargs(find_unused_parameters=True)]
    return Accelerator(cpu=device == "cpu", mixed_precision=precision, kwargs_handlers=handlers)


def _optimizer(objective: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in objective.named_parameters():
        if parameter.requires_grad:
            rate = schedule.learning_rate if "transformer." in name else schedule.head_learning_rate
            groups.setdefault((rate, schedule.weight_decay if parameter.ndim > 1 else 0), []).append(
                parameter
            )
    options = [
        {"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()
    ]
    return torch.optim.AdamW(options, betas=(0.9, 0.99), fused=True)


def _begin(objective: nn.Module, optimizer: torch.optim.Optimizer, run: Run, signature: str) -> Progress:
    progress = load_checkpoint(run.folder, objective, optimizer, signature, resume=run.resume)
    run.folder.mkdir(parents=True, exist_ok=True)
    return progress or Progress(signature=signature)


def _epoch(objective: Objective[Batch], schedule: Schedule, epoch: int) -> Sequence[Batch]:
    batches = objective.batches(random.Random(f"{schedule.seed}:{epoch}"))
    if not batches:
        raise SymlinkError("--train holds nothing to learn from: it has no labelled example")
    return batches


def _stream(objective: Objective[Batch], schedule: Schedule) -> Iterator[Batch]:
    for epoch in count():
        yield from _epoch(objective, schedule, epoch)


def _rate_factor(schedule: Schedule, step: int, n_steps: int) -> float:
    warmup = min(schedule.warmup_steps, n_steps // 5)
    if step < warmup:
        rise = (step + 1) / warmup
        return 0.04 + 0.96 * (1 - math.cos(math.pi * rise)) / 2 if schedule.decay == "onecycle" else rise
    done = (step - warmup) / (n_steps - warmup)
    return {"linear": 1 - done, "constant": 1.0}.get(schedule.decay, (1 + math.cos(math.pi * done)) / 2)


def _step(
    accelerator: Accelerator, parallel: nn.Module, optimizer: torch.optim.Optimizer, batches: list[Any]
) -> float:
    parallel.train()
    total = 0.0
    for index, batch in enumerate(batches, start=1):
        with nullcontext() if index == len(batches) else accelerator.no_sync(parallel):
            loss = parallel(batch) / len(batches)
            accelerator.backward(loss)
        total += loss.item()
    accelerator.clip_grad_norm_(parallel.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
    return total


def _score(objective: Objective[Any], progress: Progress, folder: Path, n_steps: int) -> None:
    objective.eval()
    with torch.no_grad():
        scores = objective.evaluate()
    score = next(iter(scores.values()), float(progress.step))
    if progress.best_score is None or score >= progress.best_score:
        progress.best_score, progress.best_step = score, progress.step
        save_weights(trained_weights(objective), folder / "best.safetensors")
    figures = {"loss": sum(progress.losses) / len(progress.losses), **scores}
    progress.losses.clear()
    progress.history.append({"step": progress.step, **figures})
    (folder / "metrics.jsonl").write_text(
        "".join(json.dumps(row) + "\n" for row in progress.history), "utf-8"
    )
    summary = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
    tqdm.write(f"step {progress.step}/{n_steps}: {summary}", file=sys.stderr)
