"""Run a network on torch, in padded batches: on a GPU, and for models that have no ONNX graphs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from symlink_cli.runtime.backends import Inputs, Outputs
from symlink_cli.runtime.batches import group_by_length, pad


class TorchBackend:
    def __init__(self, network: nn.Module, threads: int | None = None) -> None:
        self._network = network.eval()
        if threads:
            torch.set_num_threads(threads)

    @torch.no_grad()
    def run(self, method: str, examples: Sequence[Inputs]) -> list[Outputs]:
        device = next(self._network.parameters()).device
        lengths = [max(map(len, example.values())) for example in examples]
        results: list[Outputs] = [()] * len(examples)
        for group in group_by_length(lengths, 1024 if device.type == "cpu" else 32768):
            batch = collate([examples[index] for index in group], device)
            outputs = [output.float().cpu().numpy() for output in getattr(self._network, method)(**batch)]
            for row, index in enumerate(group):
                results[index] = [output[row] for output in outputs]
        return results


def collate(examples: Sequence[Inputs], device: torch.device) -> dict[str, Tensor]:
    """Pad each input with zeros. Where there are `ids`, add the `mask` that tells them from padding."""
    arrays = {name: pad([example[name] for example in examples]) for name in examples[0]}
    if "ids" in arrays:
        arrays["mask"] = pad([np.ones_like(example["ids"]) for example in examples])
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
