"""Choose what the one-pass model reads of a paragraph: most of its time goes on these tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symlink_cli.document import Formula, Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.latex.sentences import split_sentences
from symlink_cli.linking.tokenizer import (
    DISPLAY,
    FORMULA_END,
    FORMULA_START,
    INLINE,
    ROW_START,
    SUBSCRIPT,
    SUPERSCRIPT,
    symbol_tokens,
)
from symlink_cli.runtime.vocabulary import Token, Vocabulary
from symlink_cli.runtime.windows import Window, pack_windows

# What a formula defines stands at the start of a row, so the rest of a long one is not read.
_DISPLAY_ROW_TOKENS = 10
_INLINE_TOKENS = 14
_FORMULA_TOKENS = 36

# A symbol typed without mathematics: a lone letter that is no word, or a Greek one.
_BARE_SYMBOL = re.compile(r"[Α-ω]|(?:^|[\s(])(?:[B-HJ-Zb-z]\d?(?=[\s,_^=(]|\.$)|[AIa](?=_|\s?=| is | be ))")
_ROW_END = re.compile(r"\\\\")


def symbol_windows(paragraph: Paragraph, vocabulary: Vocabulary, max_pieces: int) -> list[Window]:
    """Windows over the sentences that may hold a symbol, with long formulas shortened."""
    return pack_windows(_sentences(paragraph), vocabulary, max_pieces=max_pieces, overlap=max_pieces // 3)


def _sentences(paragraph: Paragraph) -> Iterator[list[Token]]:
    text = paragraph.text
    if not paragraph.formulas and not _BARE_SYMBOL.search(text):
        return
    for start, end in (
        _rows(paragraph) if paragraph.kind == "table" else split_sentences(text, paragraph.formulas)
    ):
        formulas: Sequence[Formula] = formulas_touching(paragraph.formulas, start, end)
        bare = not formulas and _BARE_SYMBOL.search(text[start:end])
        if formulas or bare:
            tokens = symbol_tokens(text, formulas, start, end)
            if bare or any(map(_may_be_symbol, tokens)):
                yield list(_shorten(tokens))


def _rows(paragraph: Paragraph) -> Iterator[tuple[int, int]]:
    start = 0
    for row_end in _ROW_END.finditer(paragraph.text):
        if not formulas_touching(paragraph.formulas, *row_end.span()):
            yield start, row_end.end()
            start = row_end.end()
    yield start, len(paragraph.text)


def _may_be_symbol(token: Token) -> bool:
    in_script = token.flags & (SUBSCRIPT | SUPERSCRIPT)
    return bool(token.flags & (INLINE | DISPLAY)) and not in_script and token.word[0].isalpha()


def _shorten(tokens: list[Token]) -> Iterator[Token]:
    in_row = in_formula = 0
    for token in tokens:
        if token.flags & (INLINE | DISPLAY):
            in_row = 1 if token.flags & ROW_START else in_row + 1
            in_formula = 0 if token.flags & FORMULA_START else in_formula
            too_far = in_row > (_DISPLAY_ROW_TOKENS if token.flags & DISPLAY else _INLINE_TOKENS)
            if (too_far or in_formula >= _FORMULA_TOKENS) and not token.flags & FORMULA_END:
                continue
            in_formula += 1
        yield token
