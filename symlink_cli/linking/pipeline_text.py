"""The ways in which the published pipeline reads a paragraph."""

from __future__ import annotations

import re
import sys
from typing import Literal

from symlink_cli.document import Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.linking.passages import symbol_windows
from symlink_cli.linking.tokenizer import mend_edges, symbol_tokens
from symlink_cli.runtime.vocabulary import Token, Vocabulary
from symlink_cli.runtime.windows import Window, pack_windows

# `plain` and `symbols` keep every character, as the paper does. `compact` is the one-pass model's reading.
Reading = Literal["plain", "symbols", "compact"]

_WORDS = {
    "plain": re.compile(r"[^\W_]+|\S"),
    "symbols": re.compile(r"[A-Z]?[a-zß-öø-ɏ]+|\S"),
}
_WORD_PIECES = 16
_OVERLAP = 100


def sliding_windows(
    paragraph: Paragraph, vocabulary: Vocabulary, reading: Reading, max_pieces: int
) -> list[Window]:
    """Windows that overlap. The compact reading leaves out sentences that can hold no symbol."""
    if reading == "compact":
        return symbol_windows(paragraph, vocabulary, max_pieces)
    overlap = min(_OVERLAP, max_pieces // 3)
    return pack_windows([_tokens(paragraph, reading)], vocabulary, max_pieces=max_pieces, overlap=overlap)


def whole_window(paragraph: Paragraph, vocabulary: Vocabulary, reading: Reading) -> Window | None:
    """All pieces of a paragraph, however many; None if it has none."""
    windows = pack_windows([_tokens(paragraph, reading)], vocabulary, max_pieces=sys.maxsize, overlap=0)
    return windows[0] if windows else None


def text_span(
    paragraph: Paragraph, window: Window, first: int, last: int, reading: Reading
) -> tuple[int, int]:
    """The characters that a range of pieces stands for."""
    start, end = int(window.starts[first]), int(window.ends[last])
    if reading == "compact":
        return mend_edges(paragraph.text, formulas_touching(paragraph.formulas, start, end), start, end)
    return start, end


def _tokens(paragraph: Paragraph, reading: Reading) -> list[Token]:
    text = paragraph.text
    if reading == "compact":
        return symbol_tokens(text, paragraph.formulas, 0, len(text))
    return [Token(*word.span(), word[0], max_pieces=_WORD_PIECES) for word in _WORDS[reading].finditer(text)]
