"""Link the repeats of a symbol over a whole paragraph.

Mentions with one canonical form are one symbol, so what is left to learn is whether a mention is linked
at all, and to which earlier one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symlink_cli.document import DESCRIBING_LABELS, SYMBOL, Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.latex.formula import Node, parse_formula
from symlink_cli.latex.symbols import canonical, without_power, write_row
from symlink_cli.linking.annotations import Annotations, Mention

N_ANTECEDENT_FEATURES = 31
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]\w*")


class Options(NamedTuple):
    """Pairs of a repeat and an earlier mention, with a row of features each."""

    pairs: list[tuple[Mention, Mention]]
    features: NDArray[np.float32]


class _Place(NamedTuple):
    """A mention and how it stands. `formula` is where its formula starts, and -1 in prose."""

    mention: Mention
    formula: int
    display: bool
    alone: bool
    leading: bool
    nested: bool
    described: bool = False


def antecedent_options(paragraph: Paragraph, annotations: Annotations, *, given: bool = False) -> Options:
    """The links that are possible. With `given`, only between the mentions that `annotations` has."""
    described = {symbol for _, symbol, label in annotations.links if label in DESCRIBING_LABELS}
    known = {mention for mention in annotations.mentions if mention.label == SYMBOL} if given else described
    pairs, rows = [], []
    chains = _chains(paragraph, known, given)
    for symbol, chain in chains.items():
        places = [place._replace(described=True) if place.mention in described else place for place in chain]
        whole = (
            any(place.described for place in places),
            log1p(len(places)),
            sum(place.alone for place in places) / len(places),
            all(place.display for place in places),
            log1p(len(symbol)),
            symbol in ("i", "j", "k", "d", "e", "\\pi"),
            log1p(len(described)),
            log1p(len(chains)),
            log1p(len(paragraph.text)) / 4,
        )
        last_described = last_inline = 0
        for index, place in enumerate(places):
            for earlier in sorted({0, last_described, last_inline, max(0, index - 1)} - {index}):
                other = places[earlier]
                pairs.append((place.mention, other.mention))
                between = (earlier == index - 1, earlier == 0, earlier == last_inline, log1p(index - earlier))
                near = (other.formula == place.formula, log1p(place.mention.start - other.mention.start) / 4)
                before = (places[last_described].described, log1p(index), index == len(places) - 1)
                prose = (place.formula < 0, other.formula < 0, earlier == last_described)
                rows.append((*whole, *place[2:], *other[2:], *between, *near, *before, *prose))
            last_described = index if place.described else last_described
            last_inline = last_inline if place.display else index
    return Options(pairs, np.array(rows, dtype=np.float32).reshape(-1, N_ANTECEDENT_FEATURES))


def choose_antecedents(
    options: Options, probabilities: NDArray[Any]
) -> Iterator[tuple[Mention, Mention, float]]:
    """For each repeat, its likeliest antecedent."""
    best: dict[Mention, tuple[float, Mention]] = {}
    for (repeat, earlier), probability in zip(options.pairs, probabilities.tolist(), strict=False):
        best[repeat] = max(best.get(repeat, (0.0, earlier)), (probability, earlier))
    for repeat, (probability, earlier) in best.items():
        yield repeat, earlier, probability


def _chains(paragraph: Paragraph, known: set[Mention], only_known: bool) -> dict[str, list[_Place]]:
    """The mentions of each symbol that has several, in order. A known `f(x)` stands for the `f` in it."""
    text = paragraph.text
    waiting = {mention.start: mention for mention in sorted(known)}
    chains: dict[str, list[_Place]] = defaultdict(list)
    for formula in paragraph.formulas:
        row = parse_formula(text[formula.body_start : formula.body_end])
        for node, nested in _symbol_nodes(row, nested=False):
            start, end = formula.body_start + node.start, formula.body_start + node.end
            mention = waiting.pop(start, None)
            if mention or not only_known:
                leading = node is row[0]
                stance = (formula.display, leading and len(row) == 1, leading, nested)
                chains[without_power(write_row([node]))].append(
                    _Place(mention or Mention(start, end, SYMBOL), formula.start, *stance)
                )
    others = {text[mention.start : mention.end] for mention in waiting.values()}
    if others and not only_known:
        for word in _WORD.finditer(text):
            if word[0] in others and not formulas_touching(paragraph.formulas, *word.span()):
                waiting.setdefault(word.start(), Mention(*word.span(), SYMBOL))
    for mention in waiting.values():
        chains[canonical(text[mention.start : mention.end])].append(
            _Place(mention, -1, False, True, True, False)
        )
    return {symbol: sorted(chain) for symbol, chain in chains.items() if len(chain) > 1}


def _symbol_nodes(row: Sequence[Node], *, nested: bool) -> Iterator[tuple[Node, bool]]:
    for node in row:
        if node.kind in ("letter", "accent", "unknown"):
            yield node, nested
        elif node.children:
            yield from _symbol_nodes(node.children, nested=True)
