"""The parts that both measurement networks are made of."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn
from torchcrf import CRF

from symlink_cli.measurements.marks import N_CHARACTERS
from symlink_cli.measurements.records import MODIFIERS

_TAGGER_WIDTH = 128
_UNIT_WIDTH = 32


class Tagger(nn.Module):
    """Scores for each piece, from its vector concatenated with that of `[CLS]`."""

    def __init__(self, width: int, n_tags: int) -> None:
        super().__init__()
        self.piece = nn.Linear(width, _TAGGER_WIDTH)
        self.opening = nn.Linear(width, _TAGGER_WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Linear(2 * _TAGGER_WIDTH, n_tags)

    def forward(self, states: Tensor) -> Tensor:
        """(batch, pieces, width) to (batch, pieces, tags)."""
        states = self.dropout(states).tanh()
        pieces = self.piece(states)
        scores: Tensor = self.output(torch.cat([pieces, self.opening(states[:, :1]).expand_as(pieces)], -1))
        return scores


class CrfTagger(nn.Module):
    """BIO tags. The CRF is decoded outside the network, since its decoder does not export."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.tagger = Tagger(width, 3)
        self.crf = CRF(3, batch_first=True)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Log probabilities (batch, pieces, tags) and transitions (batch, from, to)."""
        return self.tagger(states).float().log_softmax(-1), self.crf.transitions.expand(len(states), 3, 3)

    def loss(self, states: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Summed over the batch."""
        loss: Tensor = -self.crf(self(states)[0], tags, mask.bool())
        return loss


class QuantityClassifier(nn.Module):
    """Logits from the mean of a quantity's vectors."""

    def __init__(self, width: int, n_labels: int = len(MODIFIERS)) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Linear(width, n_labels)
        nn.init.constant_(self.output.bias, -3.0)

    def forward(self, states: Tensor, inside: Tensor) -> Tensor:
        """`inside` (batch, pieces) is 1 in the quantity."""
        logits: Tensor = self.output(self.dropout(mean_inside(states, inside).tanh()))
        return logits


class UnitTagger(nn.Module):
    """A character BiLSTM that marks the unit inside a quantity."""

    def __init__(self) -> None:
        super().__init__()
        self.characters = nn.Embedding(N_CHARACTERS, _UNIT_WIDTH)
        self.lstm = nn.LSTM(_UNIT_WIDTH, _UNIT_WIDTH, batch_first=True, bidirectional=True)
        self.output = nn.Linear(2 * _UNIT_WIDTH, 1)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor]:
        """A logit for each character: (batch, characters)."""
        embedded = self.characters(ids)
        if torch.onnx.is_in_onnx_export():
            states = self._lstm_node(embedded)
        else:
            lengths = (torch.ones_like(ids) if mask is None else mask).sum(1).cpu()
            packed = rnn.pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
            states = rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        return (self.output(states)[..., 0],)

    def _lstm_node(self, embedded: Tensor) -> Tensor:
        """ONNX's own LSTM, since tracing would unroll torch's for one length."""

        def both_ways(name: str) -> Tensor:
            weights = torch.stack([getattr(self.lstm, f"{name}_l0{way}") for way in ("", "_reverse")])
            # ONNX has the gates in another order.
            gates: Tensor = weights.unflatten(1, (4, -1))[:, [0, 3, 1, 2]]
            return gates.flatten(1, 2)

        biases = torch.cat([both_ways("bias_ih"), both_ways("bias_hh")], 1)
        states: Tensor = torch.onnx.ops.symbolic(
            "LSTM",
            (embedded.transpose(0, 1), both_ways("weight_ih"), both_ways("weight_hh"), biases),
            {"hidden_size": _UNIT_WIDTH, "direction": "bidirectional"},
            dtype=embedded.dtype,
            shape=(embedded.shape[1], 2, 1, _UNIT_WIDTH),
        )
        return states.permute(2, 0, 1, 3).flatten(2)


def mean_inside(states: Tensor, inside: Tensor) -> Tensor:
    weights = inside[..., None].to(states.dtype)
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)
