"""Everything that speaks to Hugging Face: pretrained encoders, their tokenizers and LoRA adapters."""

from __future__ import annotations

import sys
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn

from symlink_cli.errors import SymlinkError
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import N_FLAGS

_CHOOSE_ANOTHER = (
    "Give --encoder a Hugging Face name that can be downloaded, or a folder that holds the model."
)
_NEEDS_BASE = "This --model is an adapter for that encoder, which is downloaded on first use."


class Encoder(nn.Module):
    """A transformer that reads, with each piece, a learned vector for the piece's flags."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.transformer.pooler = None
        self.adapter: dict[str, Any] | None = None
        self.width: int = transformer.config.hidden_size
        # Zero at first, so that training starts from the pretrained encoder as it is.
        self.flag_vectors = nn.Parameter(torch.zeros(N_FLAGS, self.width))

    def forward(self, ids: Tensor, features: Tensor, mask: Tensor | None = None) -> Tensor:
        """(batch, pieces) and (batch, pieces, N_FLAGS) to (batch, pieces, width)."""
        embedded = self.transformer.get_input_embeddings()(ids) + features @ self.flag_vectors
        states: Tensor = self.transformer(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        return states

    def freeze_words(self) -> None:
        self.transformer.get_input_embeddings().requires_grad_(False)

    def set_dropout(self, rate: float) -> None:
        for module in self.transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def add_adapter(self, rank: int) -> None:
        """Freeze the transformer and give each of its linear layers a LoRA adapter."""
        import peft

        config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        peft.inject_adapter_in_model(config, self.transformer)
        self.adapter = {"base": self.transformer.name_or_path, "rank": rank}

    def merge_adapter(self) -> None:
        """Fold an adapter into the weights that it adapts, which then run faster and train no more."""
        if self.adapter:
            from peft.tuners.lora import LoraLayer

            for module in self.transformer.modules():
                if isinstance(module, LoraLayer):
                    module.merge()

    def describe(self) -> dict[str, Any]:
        """What `described_encoder` needs: the transformer's shape, or the base that an adapter is for."""
        if self.adapter:
            return self.adapter
        described: dict[str, Any] = self.transformer.config.to_diff_dict()
        return {key: value for key, value in described.items() if not key.startswith("_")}


def pretrained_encoder(name: str, *, advice: str = _CHOOSE_ANOTHER) -> tuple[Encoder, Vocabulary]:
    """The encoder with that hub name or in that folder."""
    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    try:
        transformer = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise SymlinkError(
            f"cannot load the encoder {name}: {str(error).splitlines()[0]}\n{advice}"
        ) from error
    return Encoder(transformer), Vocabulary(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()))


def described_encoder(description: dict[str, Any]) -> Encoder:
    """An encoder for stored weights to fill."""
    if "base" in description:
        encoder, _ = pretrained_encoder(description["base"], advice=_NEEDS_BASE)
        encoder.add_adapter(description["rank"])
        return encoder
    config = transformers.AutoConfig.for_model(**description)
    return Encoder(transformers.AutoModel.from_config(config, dtype=torch.float32))
