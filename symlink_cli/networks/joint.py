"""The one-pass symbol model: span scores for each entity type, and voting classifiers for pairs of spans."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from symlink_cli.document import ENTITY_LABELS
from symlink_cli.linking.antecedents import N_ANTECEDENT_FEATURES
from symlink_cli.linking.pairs import N_PAIR_FEATURES, PAIR_LABELS
from symlink_cli.networks.encoders import Encoder, described_encoder
from symlink_cli.networks.weights import load_weights
from symlink_cli.runtime.folders import WEIGHTS, ModelFolder

_N_TYPES = len(ENTITY_LABELS)
_MATCH_WIDTH = 32
_PAIR_WIDTH = 128
_MAX_WIDTH = 40


class JointNetwork(nn.Module):
    """Each public method is one graph of the exported model."""

    def __init__(self, encoder: Encoder, *, n_voters: int) -> None:
        super().__init__()
        self.encoder = encoder
        # Whose conventions to label by. Training learns a vector per annotator and leaves a blend here.
        self.style = nn.Parameter(torch.zeros(encoder.width))
        self.span_scorer = SpanScorer(encoder.width)
        self.pair_classifiers = PairClassifiers(encoder.width, n_voters)
        self.antecedent_scorer = nn.Sequential(
            nn.Linear(N_ANTECEDENT_FEATURES, 32), nn.Tanh(), nn.Linear(32, 1)
        )

    @classmethod
    def load(cls, folder: ModelFolder) -> JointNetwork:
        network = cls(
            described_encoder(folder.config["encoder"]), n_voters=folder.config["settings"]["n_voters"]
        )
        load_weights(network, folder.file(WEIGHTS))
        return network

    def spans(self, ids: Tensor, features: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """States (batch, pieces, width) and span logits (batch, types, first piece, last piece)."""
        states = self.encoder(ids, features, mask) + self.style
        return states, self.span_scorer(states)[0]

    def pairs(self, states: Tensor, spans: Tensor, pairs: Tensor, features: Tensor) -> tuple[Tensor]:
        """Label probabilities (batch, pairs, voters, labels)."""
        return (self.pair_classifiers(states, spans, pairs, features).softmax(-1),)

    def antecedents(self, features: Tensor) -> tuple[Tensor]:
        """For pairs of mentions of one symbol, the probability of a link (batch, pairs)."""
        return (self.antecedent_scorer(features)[..., 0].sigmoid(),)

    def example_inputs(self) -> dict[str, dict[str, Tensor]]:
        ids = torch.ones(1, 9, dtype=torch.long)
        return {
            "spans": {"ids": ids, "features": torch.zeros(1, 9, self.encoder.flag_vectors.shape[0])},
            "pairs": {
                "states": torch.zeros(1, 9, self.encoder.width),
                "spans": torch.ones(1, 3, 2, dtype=torch.long),
                "pairs": torch.ones(1, 5, 2, dtype=torch.long),
                "features": torch.zeros(1, 5, N_PAIR_FEATURES),
            },
            "antecedents": {"features": torch.zeros(1, 5, N_ANTECEDENT_FEATURES)},
        }


class SpanScorer(nn.Module):
    """A span scores its start, its end, how well the two match, its inside and its width."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, 256)
        self.edges = nn.Linear(256, _N_TYPES * 3)
        self.matches = nn.Linear(256, _N_TYPES * 2 * _MATCH_WIDTH)
        self.widths = nn.Parameter(torch.zeros(_N_TYPES, _MAX_WIDTH + 1))
        nn.init.constant_(self.edges.bias, -2.5)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Span logits, and logits for starting, ending and lying in one (batch, types, 3, pieces)."""
        hidden = functional.gelu(self.hidden(states))
        edges = self.edges(hidden).unflatten(-1, (_N_TYPES, 3)).permute(0, 2, 3, 1)
        starts, ends, insides = edges.unbind(2)
        firsts, lasts = self.matches(hidden).unflatten(-1, (_N_TYPES, 2, -1)).permute(3, 0, 2, 1, 4).unbind(0)
        positions = torch.arange(states.shape[1], device=states.device)
        widths = (positions[None, :] - positions[:, None]).clamp(min=0)
        totals = insides.float().cumsum(-1)
        inside = (totals[..., None, :] - (totals - insides)[..., None]) / (widths + 1)
        match = firsts @ lasts.transpose(-1, -2) / _MATCH_WIDTH**0.5
        prior = self.widths[:, widths.clamp(max=_MAX_WIDTH)]
        return starts[..., None] + ends[..., None, :] + match + inside + prior, edges


class PairClassifiers(nn.Module):
    """Several classifiers side by side, each on both spans, their product and what lies between them."""

    def __init__(self, width: int, n_voters: int) -> None:
        super().__init__()
        self.n_voters = n_voters
        hidden_width = n_voters * _PAIR_WIDTH
        self.span = nn.Linear(3 * width, 256)
        self.left = nn.Linear(256, 2 * hidden_width)
        self.right = nn.Linear(256, 2 * hidden_width)
        self.gap = nn.Linear(width, hidden_width)
        self.layout = nn.Linear(N_PAIR_FEATURES, hidden_width)
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Parameter(torch.randn(n_voters, _PAIR_WIDTH, len(PAIR_LABELS)) * 0.02)

    def forward(self, states: Tensor, spans: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """`spans` (batch, spans, 2) index pieces; `pairs` (batch, pairs, 2) index spans."""
        first, last = spans.unbind(-1)
        parts = [_rows(states, first), _rows(states, last), _means(states, first, last)]
        vectors = functional.gelu(self.span(self.dropout(torch.cat(parts, -1))))
        left, left_gate = _rows(self.left(vectors), pairs[..., 0]).chunk(2, -1)
        right, right_gate = _rows(self.right(vectors), pairs[..., 1]).chunk(2, -1)
        one, other = _rows(spans, pairs[..., 0]), _rows(spans, pairs[..., 1])
        gap_first = torch.minimum(one[..., 1], other[..., 1]) + 1
        gap = _means(self.gap(states), gap_first, torch.maximum(one[..., 0], other[..., 0]) - 1)
        hidden = functional.gelu(left + right + left_gate * right_gate + gap + self.layout(features))
        by_voter = self.dropout(hidden).unflatten(-1, (self.n_voters, -1)).transpose(1, 2)
        logits: Tensor = (by_voter @ self.output).transpose(1, 2)
        return logits


def _rows(table: Tensor, indices: Tensor) -> Tensor:
    return table.gather(1, indices[..., None].expand(-1, -1, table.shape[-1]))


def _means(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """The mean state of each range of pieces; zero for an empty range."""
    positions = torch.arange(states.shape[1], device=states.device)
    inside = ((first[..., None] <= positions) & (positions <= last[..., None])).to(states.dtype)
    return inside @ states / inside.sum(-1, keepdim=True).clamp(min=1)
