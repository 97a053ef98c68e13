"""What a measurement model reads of a paragraph: tokens, flagged by the amounts that they lie in."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symlink_cli.document import Paragraph
from symlink_cli.latex.sentences import split_sentences
from symlink_cli.measurements.amounts import Amount, find_amounts
from symlink_cli.measurements.rendering import Rendering, render
from symlink_cli.runtime.vocabulary import Token, Vocabulary
from symlink_cli.runtime.windows import Window, pack_windows

NUMERAL = 1 << 0
DECIMAL = 1 << 1
CAPITAL = 1 << 2
GLUED = 1 << 3
BRACKETED = 1 << 4
SEPARATOR = 1 << 5
AMOUNT = 1 << 6
AMOUNT_START = 1 << 7
UNIT = 1 << 8
RANGE = 1 << 9
LIST = 1 << 10
TOLERANCE = 1 << 11

_SENTENCE_REACH = 400
_TOKEN = re.compile(r"(?P<number>\d+(?:[.,]\d+)*|[⁰¹²³⁴-⁹]+|[₀-₉]+)|[^\W\d_⁰¹²³⁴-⁹₀-₉]+|[^\s_^]")
# A sentence that is short or opens with a pronoun may not name what it measures. Giving every sentence
# its predecessor is slower and scores lower.
_LEANS_BACK = re.compile(r"(?:Its?|They|Their|This|These|Both|Each|Here)\b|.{0,60}$")
# Spellings that an encoder's vocabulary lacks or hardly knows.
_WORDS = {"∼": "~", "≈": "~", "≃": "~", "−": "-", "–": "-", "≲": "<", "≳": ">", "≤": "<", "≥": ">", "‰": "%"}


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A paragraph as it is read. Its amounts, sentences and windows count offsets in the rendering."""

    rendering: Rendering
    amounts: Sequence[Amount]
    sentences: Sequence[tuple[int, int]]

    @classmethod
    def of(cls, paragraph: Paragraph) -> Passage:
        rendering = render(paragraph.text, paragraph.formulas)
        return cls(rendering, find_amounts(rendering), split_sentences(rendering.text))

    def amounts_in(self, start: int, end: int) -> Sequence[Amount]:
        """Those that share a character with a span."""
        first = bisect_left(self.amounts, start + 1, key=lambda amount: amount.end)
        return self.amounts[first : bisect_left(self.amounts, end, first, key=lambda amount: amount.start)]

    def sentence_at(self, start: int, end: int) -> str:
        """The sentence around a span, cut short if it runs on and on."""
        first, last = self.sentences[max(0, bisect_right(self.sentences, start, key=lambda s: s[0]) - 1)]
        return self.rendering.text[max(first, start - _SENTENCE_REACH) : min(last, end + _SENTENCE_REACH)]

    def windows(self, vocabulary: Vocabulary, max_pieces: int) -> list[Window]:
        """Windows over the sentences that hold an amount, and over any sentence that one leans back on."""
        wanted = {index for index, sentence in enumerate(self.sentences) if self.amounts_in(*sentence)}
        wanted |= {i - 1 for i in wanted if i and _LEANS_BACK.match(self.rendering.text, *self.sentences[i])}
        sentences = (list(self._tokens(*self.sentences[index])) for index in sorted(wanted))
        windows = pack_windows(sentences, vocabulary, max_pieces=max_pieces, overlap=max_pieces // 4)
        return [window for window in windows if (window.flags & AMOUNT).any()]

    def sentence_windows(self, vocabulary: Vocabulary, max_pieces: int) -> list[Window]:
        """A window for every sentence, with the bare words that the published system reads."""
        return [
            window
            for sentence in self.sentences
            for window in pack_windows(
                [[token._replace(flags=0, max_pieces=8) for token in self._tokens(*sentence)]],
                vocabulary,
                max_pieces=max_pieces,
                overlap=0,
            )
        ]

    def _tokens(self, start: int, end: int) -> Iterator[Token]:
        text = self.rendering.text
        depth = 0
        for match in _TOKEN.finditer(text, start, end):
            word = unicodedata.normalize("NFKC", match[0])
            depth = max(0, depth + (word in "([") - (word in ")]"))
            flags = (
                (NUMERAL if match["number"] else 0)
                | (DECIMAL if match["number"] and "." in word else 0)
                | (CAPITAL if word != word.lower() else 0)
                | (GLUED if match.start() > start and text[match.start() - 1] != " " else 0)
                | (BRACKETED if depth else 0)
                | (SEPARATOR if word in (",", ";", "and", "or") else 0)
            )
            for amount in self.amounts_in(*match.span())[:1]:
                flags = flags & ~SEPARATOR | _amount_flags(amount, match.start())
            yield Token(*match.span(), _WORDS.get(word, word), flags, 1 if match["number"] else 4)


def _amount_flags(amount: Amount, at: int) -> int:
    return (
        AMOUNT
        | (AMOUNT_START if at <= amount.start else 0)
        | (UNIT if at >= amount.numbers_end else 0)
        | (RANGE if amount.is_range or amount.bound else 0)
        | (LIST if len(amount.numbers) > 1 and not amount.is_range else 0)
        | (TOLERANCE if amount.numbers[0].uncertainty else 0)
    )
