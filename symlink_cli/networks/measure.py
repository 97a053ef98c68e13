"""The measurement networks. Each public method is one question that the runtime asks."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from symlink_cli.measurements.cascade import STAGES
from symlink_cli.measurements.decoding import MAX_WIDTH
from symlink_cli.measurements.marks import MARKED, MAY_END, MAY_START, N_MARKS, REAL
from symlink_cli.measurements.records import QUALIFIED, ROLES
from symlink_cli.networks.encoders import Encoder, described_encoder
from symlink_cli.networks.measure_parts import CrfTagger, QuantityClassifier, Tagger, UnitTagger, mean_inside
from symlink_cli.networks.weights import load_weights
from symlink_cli.runtime.folders import WEIGHTS, ModelFolder
from symlink_cli.runtime.windows import N_FLAGS

_WIDTH = 192
_N_HEADS = 4
_N_LAYERS = 2
_IMPOSSIBLE = -1e4


class SharedNetwork(nn.Module):
    """One encoder pass for a window, then two narrow layers for each quantity that is marked in it."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.quantity_tagger = CrfTagger(encoder.width)
        self.narrow = nn.Sequential(nn.Dropout(0.1), nn.Linear(encoder.width, _WIDTH), nn.LayerNorm(_WIDTH))
        self.mark_vectors = nn.Linear(N_MARKS, _WIDTH)
        self.query = nn.Linear(_WIDTH, 2 * _WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_N_LAYERS))
        self.norm = nn.LayerNorm(_WIDTH)
        self.role_tagger = Tagger(_WIDTH, 3 * len(ROLES))
        self.absence = QuantityClassifier(_WIDTH, len(ROLES))
        self.widths = nn.Parameter(-torch.arange(1.0, MAX_WIDTH + 1).log().repeat(len(ROLES), 1, 1))
        self.modifier_classifier = QuantityClassifier(_WIDTH)
        self.target_classifier = QuantityClassifier(_WIDTH, len(QUALIFIED))
        self.unit_tagger = UnitTagger()
        nn.init.normal_(self.mark_vectors.weight, std=0.25)
        nn.init.constant_(self.absence.output.bias, 3.0)

    def quantities(self, ids: Tensor, features: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Emissions and transitions for quantities, and the states that `context` takes."""
        states = self.encoder(ids, features, mask)
        return *self.quantity_tagger(states), self.narrow(states)

    def context(self, states: Tensor, marks: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Span log probabilities, modifier probabilities, and logits for what a qualifier qualifies."""
        hidden, inside = self.read_marked(states, marks), marks[..., MARKED]
        modifiers = self.modifier_classifier(hidden, inside).sigmoid()
        return self.role_spans(hidden, marks)[0], modifiers, self.target_classifier(hidden, inside)

    def unit(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor]:
        return self.unit_tagger.forward(ids, mask)

    def read_marked(self, states: Tensor, marks: Tensor) -> Tensor:
        shift, gate = self.query(mean_inside(states, marks[..., MARKED]))[:, None].chunk(2, -1)
        hidden = states * (1 + gate.tanh()) + shift + self.mark_vectors(marks)
        for layer in self.layers:
            hidden = layer(hidden, marks[..., REAL])
        normed: Tensor = self.norm(hidden)
        return normed

    def role_spans(self, hidden: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        """Log probabilities (batch, roles, first piece, width less one), and logits for lying in a span.

        A role has one span at most, so its tags are normalised over single spans. The first stands for none.
        """
        tags = self.role_tagger(hidden).float().transpose(1, 2)
        firsts, lasts, insides = tags.chunk(3, 1)
        firsts = firsts + _IMPOSSIBLE * (1 - marks[:, None, :, MAY_START])
        lasts = lasts + _IMPOSSIBLE * (1 - marks[:, None, :, MAY_END])
        widths = torch.arange(MAX_WIDTH, device=hidden.device)
        starts = torch.arange(hidden.shape[1], device=hidden.device)[:, None]
        ends = (starts + widths).clamp(max=hidden.shape[1] - 1)
        inside = insides[..., ends].cumsum(-1) / (widths + 1)
        scores = firsts[..., None] + lasts[..., ends] + inside + self.widths
        absent = self.absence(hidden, marks[..., MARKED])[..., None, None] + _IMPOSSIBLE * widths.sign()
        scores = torch.where(starts == 0, absent, scores)
        return scores - scores.logsumexp((-2, -1), keepdim=True), insides

    def example_inputs(self) -> dict[str, dict[str, Tensor]]:
        ids = torch.ones(1, 9, dtype=torch.long)
        return {
            "quantities": {"ids": ids, "features": torch.zeros(1, 9, N_FLAGS)},
            "context": {"states": torch.zeros(1, 9, _WIDTH), "marks": torch.ones(1, 9, N_MARKS)},
            "unit": {"ids": ids},
        }


class _Layer(nn.Module):
    """A transformer layer with a convolution first, so that it learns word order from few examples."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(3))
        self.neighbours = nn.Parameter(torch.randn(5, _WIDTH) * 0.2)
        self.attention = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.merge = nn.Linear(_WIDTH, _WIDTH)
        self.feed = nn.Sequential(nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, _WIDTH))

    def forward(self, hidden: Tensor, real: Tensor) -> Tensor:
        padded = functional.pad(self.norms[0](hidden) * real[..., None], (0, 0, 2, 2))
        hidden = hidden + sum(padded[:, at : at - 4 or None] * self.neighbours[at] for at in range(5))
        heads = self.attention(self.norms[1](hidden)).unflatten(-1, (3, _N_HEADS, -1))
        queries, keys, values = heads.permute(2, 0, 3, 1, 4).unbind(0)
        scores = queries @ keys.transpose(-1, -2) / (_WIDTH // _N_HEADS) ** 0.5
        weights = (scores + _IMPOSSIBLE * (1 - real[:, None, None])).softmax(-1)
        hidden = hidden + self.dropout(self.merge((weights @ values).transpose(1, 2).flatten(2)))
        result: Tensor = hidden + self.dropout(self.feed(self.norms[2](hidden)))
        return result


class EncodedTagger(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.tagger = encoder, CrfTagger(encoder.width)

    def forward(self, ids: Tensor, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return self.tagger.forward(self.encoder(ids, features, mask))


class EncodedModifiers(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.classifier = encoder, QuantityClassifier(encoder.width)

    def forward(self, ids: Tensor, features: Tensor, mask: Tensor) -> tuple[Tensor]:
        return (self.logits(ids, features, mask).sigmoid(),)

    def logits(self, ids: Tensor, features: Tensor, mask: Tensor) -> Tensor:
        # The first two flags are the markers that close and open the quantity.
        inside = (features[..., 1] - features[..., 0]).cumsum(1) - features[..., 1]
        return self.classifier.forward(self.encoder(ids, features, mask), inside)


class CascadeNetwork(nn.Module):
    """The published system: an encoder of its own for each part."""

    def __init__(self, new_encoder: Callable[[], Encoder]) -> None:
        super().__init__()
        self.quantity = EncodedTagger(new_encoder())
        self.unit = UnitTagger()
        self.modifiers = EncodedModifiers(new_encoder())
        for name, _, _ in STAGES:
            self.add_module(name, EncodedTagger(new_encoder()))


def load_network(folder: ModelFolder) -> SharedNetwork | CascadeNetwork:
    def new_encoder() -> Encoder:
        return described_encoder(folder.config["encoder"])

    is_cascade = folder.config["recipe"] == "paper"
    network = CascadeNetwork(new_encoder) if is_cascade else SharedNetwork(new_encoder())
    load_weights(network, folder.file(WEIGHTS))
    return network
