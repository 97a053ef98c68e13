"""Tokens, and the encoder's pieces for them."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer


class Token(NamedTuple):
    """A span of a paragraph that the encoder reads as `word`, in `max_pieces` pieces at most.

    `flags` are bits that tell a network what the word alone does not.
    """

    start: int
    end: int
    word: str
    flags: int = 0
    max_pieces: int = 6


class Vocabulary:
    """Encodes each word alone, so that the spacing of the text cannot matter."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        frame = tokenizer.encode("a").ids
        self.opening: int = frame[0]
        self.closing: int = frame[-1]
        self.pieces = lru_cache(maxsize=1 << 16)(self._encode)

    def _encode(self, word: str) -> tuple[int, ...]:
        # Byte-level vocabularies spell a word with the space before it; WordPiece ignores the space.
        return tuple(self.tokenizer.encode(" " + word[:100], add_special_tokens=False).ids)
