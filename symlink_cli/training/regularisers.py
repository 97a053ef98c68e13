"""Losses for a classifier: plain, or with a second pass that must agree with the first."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

# Runs the classifier on the batch, and returns its logits (batch, labels).
Pass = Callable[[], Tensor]

_RDROP_WEIGHT = 0.7
_R3F_WEIGHT = 1.0
_R3F_SIGMA = 1e-5


def plain(run: Pass, embeddings: nn.Module, targets: Tensor) -> Tensor:
    return functional.cross_entropy(run(), targets)


def rdrop(run: Pass, embeddings: nn.Module, targets: Tensor) -> Tensor:
    """R-Drop (Liang et al., 2021): the two passes differ in what dropout drops."""
    first, second = run(), run()
    fit = (functional.cross_entropy(first, targets) + functional.cross_entropy(second, targets)) / 2
    return fit + _RDROP_WEIGHT * symmetric_kl(first, second)


def r3f(run: Pass, embeddings: nn.Module, targets: Tensor) -> Tensor:
    """R3F (Aghajanyan et al., 2021): the second pass has normal noise on the output of `embeddings`."""
    clean = run()
    with embeddings.register_forward_hook(lambda _, __, rows: rows + _R3F_SIGMA * torch.randn_like(rows)):
        noisy = run()
    return functional.cross_entropy(clean, targets) + _R3F_WEIGHT * symmetric_kl(clean, noisy)


def symmetric_kl(first: Tensor, second: Tensor) -> Tensor:
    """The mean of KL(p, q) and KL(q, p), over a batch of logits."""
    p, q = first.log_softmax(-1), second.log_softmax(-1)
    return ((p.exp() - q.exp()) * (p - q)).sum(-1).mean() / 2


REGULARISERS = {"none": plain, "rdrop": rdrop, "r3f": r3f}
