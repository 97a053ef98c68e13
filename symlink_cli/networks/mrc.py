"""The pipeline's entity model: it answers a question with the spans of one type, which may nest."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from symlink_cli.networks.encoders import Encoder, described_encoder
from symlink_cli.networks.weights import load_weights
from symlink_cli.runtime.folders import WEIGHTS, ModelFolder

_MATCH_WIDTH = 2048


class MrcNetwork(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.edge_scorer = nn.Linear(encoder.width, 2)
        self.hidden = nn.Linear(2 * encoder.width, _MATCH_WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.match_scorer = nn.Linear(_MATCH_WIDTH, 1)
        # Few pieces start or end a span.
        nn.init.constant_(self.edge_scorer.bias, -3.0)

    @classmethod
    def load(cls, folder: ModelFolder) -> MrcNetwork:
        network = cls(described_encoder(folder.config["encoder"]))
        load_weights(network, folder.file(WEIGHTS))
        return network

    def edges(self, ids: Tensor, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """States (batch, pieces, width), and logits for starting and ending a span (batch, pieces, 2)."""
        states = self.encoder(ids, features, mask)
        return states, self.edge_scorer(states)

    def matches(self, states: Tensor, edges: Tensor) -> tuple[Tensor]:
        """For first and last pieces (batch, candidates, 2), the logit that they are one span's."""
        rows = torch.arange(len(states), device=states.device)[:, None, None]
        return (self.match(states[rows, edges]),)

    def match(self, ends: Tensor) -> Tensor:
        """The states of first and last pieces (..., 2, width) to logits (...)."""
        hidden = functional.gelu(self.hidden(ends.flatten(-2)))
        logits: Tensor = self.match_scorer(self.dropout(hidden))[..., 0]
        return logits
