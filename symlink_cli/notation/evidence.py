"""Signs that a paper introduces a symbol, though no description of it was sure enough for the glossary.

The checks keep quiet where there is such a sign.
"""

from __future__ import annotations

import re
from functools import cache

from symlink_cli.document import DESCRIBING_LABELS, Document
from symlink_cli.latex.statements import statements_in
from symlink_cli.latex.symbols import canonical, without_power, write_row
from symlink_cli.notation.descriptions import mask_formulas
from symlink_cli.notation.entries import Use
from symlink_cli.notation.formulas import equation_at
from symlink_cli.notation.phrases import FUNCTION_WORDS
from symlink_cli.notation.shapes import formula_at, snap

# These read text in which each formula is masked as a run of `$`.
_INTRODUCED_BEFORE = re.compile(
    r"\b(?:let|where|denoted?(?: \w+){0,2}|defin\w+|call(?:ed)?|write|given|fix|choose|pick|take|consider|suppose"
    r"|assume|for|all|each|every|some|any|exists?|there (?:is|are)|an?|as|with)(?: that)?,? (?:\$+,? (?:and )?)*$",
    re.IGNORECASE,
)
_INTRODUCED_AFTER = re.compile(
    r"(?:,? (?:and )?\$+)*(?:,? (?:(?:is|are|be|being|as) (?:the|an?|its|their|defined|called)|denot\w+|represent\w*"
    r"|stands? for|refers? to|indicat\w+|describ\w+|measures|controls|the)\b| ?:|-dimensional|-?th\b)"
)
_NOUN_BEFORE = re.compile(r"(?<![\\\w])([A-Za-z]{3,})(?:,? \(?|~)(?:\$+,? (?:and )?)*$")
_NOT_NOUN = re.compile(
    r"(?:ing|ed|ly)$|^(?:since|because|that|small|large|high|low|get|have|obtain|use|see)$"
)


def _placeholders(latex: str) -> set[str]:
    return {
        write_row([child])
        for statement in statements_in(latex)
        if statement.relation and statement.left and len(statement.left) <= 2
        for node in statement.left
        if node.kind == "fence"
        for child in node.children
    }


class Evidence:
    def __init__(self, document: Document) -> None:
        self._paragraphs = document.paragraphs
        self._masked = cache(lambda index: mask_formulas(document.paragraphs[index]))
        self._linked = cache(self._linked_spans)
        self._placeholders = cache(_placeholders)

    def introduces(self, use: Use) -> bool:
        """Whether a use has a link however unsure, a formula of its own, or the wording of a definition."""
        equation = equation_at(self._paragraphs[use.paragraph], use)
        is_defined = equation is not None and not equation.is_value
        is_linked = any(start <= use.start < end for start, end in self._linked(use.paragraph))
        return is_defined or is_linked or self._is_worded(use)

    def is_stated(self, use: Use) -> bool:
        """Whether the words after a use define it: "$m$ is the ..."."""
        formula = formula_at(self._paragraphs[use.paragraph], use.start, use.end)
        return (
            formula is not None
            and _INTRODUCED_AFTER.match(self._masked(use.paragraph), formula.end) is not None
        )

    def is_placeholder(self, use: Use) -> bool:
        """Whether a formula has the symbol on its left side, as `f(x) = x^2` and `(x, y) = g` have `x`."""
        paragraph = self._paragraphs[use.paragraph]
        formula = formula_at(paragraph, use.start, use.end)
        if formula is None:
            return False
        name = without_power(canonical(paragraph.text[use.start : use.end]))
        return name in self._placeholders(paragraph.text[formula.body_start : formula.body_end])

    def _linked_spans(self, index: int) -> set[tuple[int, int]]:
        """The symbols that have a link, without their arguments. A linked ratio introduces both its parts."""
        paragraph = self._paragraphs[index]
        linked = {relation.arg1 for relation in paragraph.relations if relation.label in DESCRIBING_LABELS}
        spans = set()
        for entity in paragraph.entities:
            if entity.id in linked:
                shapes = snap(paragraph, entity.start, entity.end)
                spans |= {(shape.start, shape.head_end) for shape in shapes} or {(entity.start, entity.end)}
        return spans

    def _is_worded(self, use: Use) -> bool:
        paragraph = self._paragraphs[use.paragraph]
        formula = formula_at(paragraph, use.start, use.end)
        if formula is None or formula.display or not snap(paragraph, use.start, use.end):
            return False
        masked = self._masked(use.paragraph)
        window = max(0, formula.start - 120), formula.start
        noun = _NOUN_BEFORE.search(masked, *window)
        is_noun = (
            noun is not None
            and noun[1].lower() not in FUNCTION_WORDS
            and not _NOT_NOUN.search(noun[1].lower())
        )
        return is_noun or bool(
            _INTRODUCED_BEFORE.search(masked, *window) or _INTRODUCED_AFTER.match(masked, formula.end)
        )
