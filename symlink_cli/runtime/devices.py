"""Choose where a model runs, without importing torch unless a GPU may repay that."""

from __future__ import annotations

import ctypes
import os
import sys

from symlink_cli.errors import SymlinkError

DEVICES = ("auto", "cpu", "cuda", "mps")
# Importing torch and starting CUDA take some ten seconds, in which a CPU reads about this much.
_GPU_CHARACTERS = 2_000_000


def choose_device(device: str, n_characters: int | None = None) -> str:
    """Resolve `auto` for a job of that size (None for one of any size), and refuse a missing GPU."""
    if device not in DEVICES:
        raise SymlinkError(f"--device must be one of {', '.join(DEVICES)}, not {device}")
    if device == "auto":
        large = n_characters is None or n_characters >= _GPU_CHARACTERS
        return "cuda" if large and _has_cuda_driver() and _torch_has("cuda") else "cpu"
    if device != "cpu" and not _torch_has(device):
        raise SymlinkError(f"torch finds no {device} device here: use --device cpu")
    return device


def n_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _has_cuda_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _torch_has(device: str) -> bool:
    import torch

    return torch.cuda.is_available() if device == "cuda" else torch.backends.mps.is_available()
