"""Cut a paragraph into sentences, never inside a formula."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from symlink_cli.document import Formula

_STOP = re.compile(r"[.!?][)\]'\"”’]{0,3}\s+(?=[A-Z$\\(\[\"“`])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|cf|vs|al|eqs?|eqn|figs?|secs?|refs?|tab|ch|no|resp|approx|ca|viz|dr|prof|thm|def|sp"
    r"|w\.r\.t|i\.i\.d|s\.t)|(?-i:\b[A-Z]\.\s?[A-Z]))\s?$",
    re.IGNORECASE,
)
_FINAL_STOP = re.compile(r"(?<!\\right)\.(?:\s|\\[,;!\\ ]|\\end\{\w+\*?\}|\\nonumber|[{}])*$")
_CAPITAL = re.compile(r"\s+(?=[A-Z])")


def split_sentences(text: str, formulas: Sequence[Formula] = ()) -> list[tuple[int, int]]:
    """The spans of the sentences, without the white space between them."""
    starts = [formula.start for formula in formulas]
    cuts = {0, len(text)}
    for stop in _STOP.finditer(text):
        at = stop.start()
        before = bisect_right(starts, at)
        in_formula = before > 0 and at < formulas[before - 1].end
        if not in_formula and not _ABBREVIATION.search(text, max(0, at - 9), at):
            cuts.add(stop.end())
    for formula in formulas:
        gap = formula.display and _CAPITAL.match(text, formula.end)
        if gap and _FINAL_STOP.search(text, max(formula.body_start, formula.body_end - 60), formula.body_end):
            cuts.add(gap.end())
    edges = sorted(cuts)
    spans = []
    for start, end in pairwise(edges):
        sentence = text[start:end]
        if sentence.strip():
            spans.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
    return spans
