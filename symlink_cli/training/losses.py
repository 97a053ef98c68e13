"""A loss that several recipes share."""

from __future__ import annotations

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional


def binary_loss(
    logits: Tensor, targets: Tensor | NDArray[Any], weights: Tensor | NDArray[Any] | None = None
) -> Tensor:
    """The weighted sum of the cross-entropies, in fp32 whatever the precision of the logits."""
    logits = logits.float()
    weight = None if weights is None else torch.as_tensor(weights).to(logits)
    target = torch.as_tensor(targets).to(logits)
    return functional.binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")
