"""Weights on disk, for torch and ONNX Runtime alike: int8 matrices with a scale for each output."""

from __future__ import annotations

import copy
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import replacing

# Seven bits: without VNNI, a processor adds two products in 16 bits, which full-range weights overflow.
_MATRIX_LIMIT = 63
_TABLE_LIMIT = 127
# Smaller matrices save neither space nor time, and the last layers of the heads are among them.
_MIN_ELEMENTS = 1 << 15


class Int8Linear(nn.Module):
    """What a linear layer is stored and exported as. Torch itself runs the layer that it came from."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        values, self.scale = _quantize(linear.weight, _MATRIX_LIMIT)
        self.columns = nn.Buffer(values.T.contiguous())
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.columns, self.scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], self.columns.shape[1]),
            version=1,
        )


class Int8Embedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        values, self.scale = _quantize(embedding.weight, _TABLE_LIMIT)
        self.rows = nn.Buffer(values)

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.rows).float() * self.scale[ids][..., None]


def _quantize(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scale = weight.detach().abs().amax(1).clamp(min=1e-8) / limit
    return (weight.detach() / scale[:, None]).round().to(torch.int8), nn.Buffer(scale)


def quantized(network: nn.Module) -> nn.Module:
    """A copy of the network with its large matrices in int8."""
    network = copy.deepcopy(network).cpu().eval()
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Linear | nn.Embedding) and module.weight.numel() >= _MIN_ELEMENTS:
            network.set_submodule(
                name, Int8Linear(module) if isinstance(module, nn.Linear) else Int8Embedding(module)
            )
    return network


def trained_weights(network: nn.Module) -> dict[str, Tensor]:
    """The parameters that training changes."""
    return {
        name: value.detach().cpu().clone()
        for name, value in network.named_parameters()
        if value.requires_grad
    }


def save_weights(weights: dict[str, Tensor], path: Path, metadata: dict[str, str] | None = None) -> None:
    """Write atomically, so that a kill leaves the earlier file whole."""
    tensors = {name: value.contiguous() for name, value in weights.items()}
    with replacing(path) as temporary:
        temporary.write_bytes(safetensors.torch.save(tensors, metadata))


def load_weights(network: nn.Module, path: Path) -> None:
    """Fill a network from a file that holds at least its trainable parameters, in int8 or not."""
    try:
        stored = safetensors.torch.load_file(path)
        for name in [name for name in stored if stored[name].dtype == torch.int8]:
            module, layout = name.rsplit(".", 1)
            values = stored.pop(name)
            rows = values.T if layout == "columns" else values
            stored[f"{module}.weight"] = rows.float() * stored.pop(f"{module}.scale")[:, None]
        missing = set(network.load_state_dict(stored, strict=False).missing_keys)
    except (safetensors.SafetensorError, RuntimeError, KeyError) as error:
        raise SymlinkError(f"{path} is damaged or does not fit its config: {error}") from error
    if lacking := [
        name for name, value in network.named_parameters() if value.requires_grad and name in missing
    ]:
        raise SymlinkError(f"{path} lacks {lacking[0]}")
