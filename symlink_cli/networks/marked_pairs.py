"""The pipeline's relation model: it reads a text in which two entities are marked, and labels the pair."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from symlink_cli.linking.pipeline_pairs import LABELS, MARKERS
from symlink_cli.networks.encoders import Encoder, described_encoder
from symlink_cli.networks.weights import load_weights
from symlink_cli.runtime.folders import ModelFolder


class MarkedPairNetwork(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        # Each marker is one more flag, whose vector starts as that of a new word would.
        markers = torch.randn(len(MARKERS), encoder.width) * 0.02
        encoder.flag_vectors = nn.Parameter(torch.cat([encoder.flag_vectors.detach(), markers]))
        self.dropout = nn.Dropout(0.1)
        self.classifier = nn.Linear(3 * encoder.width, len(LABELS))

    @classmethod
    def load(cls, folder: ModelFolder, weights: str) -> MarkedPairNetwork:
        network = cls(described_encoder(folder.config["encoder"]))
        load_weights(network, folder.file(weights))
        return network

    def forward(self, ids: Tensor, features: Tensor, pooling: Tensor, mask: Tensor) -> Tensor:
        """Logits (batch, labels) from `[CLS]` and each entity's mean. `pooling` is (batch, pieces, 2)."""
        states = self.encoder(ids, features, mask)
        means = pooling.transpose(1, 2) @ states
        logits: Tensor = self.classifier(self.dropout(torch.cat([states[:, 0], means.flatten(1)], 1)))
        return logits

    def classify(self, **inputs: Tensor) -> tuple[Tensor]:
        """Probabilities (batch, labels)."""
        return (self(**inputs).softmax(-1),)
