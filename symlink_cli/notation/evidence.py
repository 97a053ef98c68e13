"""Signs that a paper introduces a symbol, though no description of it was sure enough for the glossary.

The checks keep quiet where there is such a sign.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from symlink_cli.document import DESCRIBING_LABELS, Document, Formula
from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.statements import statements_in
from symlink_cli.latex.symbols import canonical, without_power, write_row
from symlink_cli.notation.descriptions import mask_formulas
from symlink_cli.notation.entries import Use
from symlink_cli.notation.formulas import equation_at
from symlink_cli.notation.meanings import MIN_CONFIDENCE
from symlink_cli.notation.phrases import FUNCTION_WORDS
from symlink_cli.notation.shapes import formula_at, is_symbol, snap, split_parts

# These read text in which each formula is masked as a run of `$`.
_OTHERS = r"(?:\$++,? (?:and |or )?)*+$"
_DEFINING_BEFORE = re.compile(
    r"\b(?:let|denot\w+(?: \w+){0,2}|defin\w+(?: as)?|call(?:ed)?|write|fix|choose|pick|given by"
    rf"|for (?:all|each|every|some|any)|exists?|there (?:is|are)|an?|some|formally|namely),? {_OTHERS}",
    re.IGNORECASE,
)
_DEFINING_AFTER = re.compile(
    r"(?:,? (?:and )?\$++)*+(?:,? (?:(?:is|are|be|being) (?:the|an?|its|their|defined|called)|denot\w+"
    r"|represent\w*|stands? for|refers? to|indicat\w+|describ\w+|measures|controls|means)\b"
    r"|-dimensional|-?th\b)"
)
_NOUN_BEFORE = re.compile(rf"(?<![\\\w])([A-Za-z]{{3,}})(?:[,:]? \(?|~){_OTHERS}")
_NOT_NOUN = re.compile(
    r"(?:ing|ed|ly)$|^(?:since|because|here|small|large|high|low"
    r"|(?:get|obtain|use|see|find|set|assume|suggest|satisfy|require|take|give|show|keep|make)s?)$"
)
_APPOSITION = re.compile(r",? (?:the|an?) |: |-[A-Za-z]")
_UNIT_OR_SET = re.compile(r"(?:\d\}? ?(?:\\[,; ]|~)|\\in) ?\{?$")
# What comes before a distribution, or before the last letter of a name such as `op(A)`.
_APPLIED_NAME = re.compile(r"\\sim ?$|(?<![\\A-Za-z])[a-z]{1,3}$")
_BOUND_BEFORE = re.compile(r"(?:[_^] ?|(?<![\\A-Za-z_^])d)$")
_ORDINAL = re.compile(r"\^\{(?:\\[a-z]+[ {])?th\b")
_IN_SCRIPT = re.compile(r"[_^]\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}|\{(?![^{}]*\}))*+$")
_INTRODUCING = re.compile(r"\b(?:w?here|let|now|defin\w+|denot\w+|call\w*|write)\b[^.]*$", re.IGNORECASE)
# A tuple or a matrix on the left of a sign, a symbol there under a square or in brackets, `:=` (also after
# an operator's argument), a distribution or a range.
_LEFT_SIDE = re.compile(
    r"(?:[^=$]{0,80}?\\end\{[pb]matrix\}|(?:\([^()]{0,40}\))?\^\{?2\}?|\])(?:[\s&]|\\[,;])*(?:=|\\equiv)"
    r"|(?:\([^()]{0,40}\))?[\s&]*(?:\\equiv|:=|\\coloneq)"
    r"|\s?[a-z]\([^()]{0,20}\)[\s&]*(?::=|\\coloneq|\\equiv)"
    r"|[\s&]*(?:\\(?:eqsim|simeq|sim)\b|=[^=$]{0,20}\\[lc]?dots)"
)
_COUNTING = re.compile(r"\b(?:of|between|with|has|have|into|over|from) \$+ (?:[a-z-]{4,} )?[a-z]{3,}s\b")
_MEMBERSHIP = frozenset(["\\in", ":", "\\subset", "\\subseteq", "\\sim"])
_REACH = 120
_LONGEST_INLINE = 400


class Evidence:
    def __init__(self, document: Document) -> None:
        self._paragraphs = document.paragraphs
        self._masked = cache(lambda index: mask_formulas(document.paragraphs[index]))
        self._linked = cache(self._linked_offsets)
        self._placeholders = cache(_placeholders)

    def introduce(self, uses: Sequence[Use]) -> bool:
        """Whether any use is defined.

        A mere noun beside it counts only the first time, or in a table. Authors describe a symbol where it
        first appears, so any words about it in that paragraph count too.
        """
        in_prose = [use for use in uses if self._heads_inline_formula(use)]
        return (
            any(self.is_stated(use) for use in in_prose)
            or any(map(self._is_named, in_prose[:1]))
            or any(self._stands_alone(use) for use in in_prose[:1] if use.paragraph == uses[0].paragraph)
            or any(map(self._is_marked, uses))
            or any(self._paragraphs[use.paragraph].kind in ("table", "algorithm") for use in in_prose)
        )

    def is_stated(self, use: Use) -> bool:
        """Whether the words around a use define it: "$m$ is the ...", "let $m$ ..."."""
        formula, masked = self._formula(use), self._masked(use.paragraph)
        return formula is not None and bool(
            _DEFINING_AFTER.match(masked, formula.end)
            or _DEFINING_BEFORE.search(masked, max(0, formula.start - _REACH), formula.start)
        )

    def is_announced(self, use: Use) -> bool:
        """Whether a sentence sets out to define a symbol, and does not just tell more of a known one."""
        formula, masked = self._formula(use), self._masked(use.paragraph)
        return formula is not None and bool(
            _INTRODUCING.search(masked, max(0, formula.start - _REACH), formula.start)
        )

    def is_placeholder(self, use: Use) -> bool:
        """Whether a formula has the symbol in brackets on its left side, as `f(x) = x^2` has `x`."""
        text, formula = self._paragraphs[use.paragraph].text, self._formula(use)
        name = without_power(canonical(text[use.start : use.end]))
        return formula is not None and name in self._placeholders(text[formula.body_start : formula.body_end])

    def is_incidental(self, use: Use) -> bool:
        """Whether a use is a unit, a set after `\\in`, a distribution, half of a name, a differential, an
        ordinal, or in a script.
        """
        text = self._paragraphs[use.paragraph].text
        before = text[max(0, use.start - 8) : use.start]
        is_glued = text[use.start].isupper() and (
            before[-1:].isupper() or text[use.start + 1 : use.start + 2].isupper()
        )
        is_applied = _APPLIED_NAME.search(before) is not None and text.startswith("(", use.end)
        in_script = _IN_SCRIPT.search(text, max(0, use.start - _REACH), use.start) is not None
        is_bound = _BOUND_BEFORE.search(before) is not None or _ORDINAL.search(text, use.start, use.end + 12)
        return (
            is_glued or is_applied or in_script or bool(is_bound) or _UNIT_OR_SET.search(before) is not None
        )

    def is_aside(self, uses: Sequence[Use]) -> bool:
        """Whether a symbol stays in captions, or in the running text of one paragraph, which explain it.

        So do the blocks of a matrix that one formula spells out.
        """
        formula = self._formula(uses[0])
        if formula and uses[0].paragraph == uses[-1].paragraph and uses[-1].end <= formula.end:
            text = self._paragraphs[uses[0].paragraph].text
            if text.rfind("matrix}", max(formula.start, uses[0].start - _REACH), uses[0].start) >= 0:
                return True
        in_display = any(found and found.display for found in map(self._formula, uses))
        in_captions = all(self._paragraphs[use.paragraph].kind == "caption" for use in uses)
        return in_captions or (uses[0].paragraph == uses[-1].paragraph and not in_display)

    def _formula(self, use: Use) -> Formula | None:
        return formula_at(self._paragraphs[use.paragraph], use.start, use.end)

    def _heads_inline_formula(self, use: Use) -> bool:
        """Whether words about the formula are about this use: `x` in `x, y \\in X`, but not `X`."""
        formula = self._formula(use)
        if formula is None or formula.display or formula.end - formula.start > _LONGEST_INLINE:
            return False
        shapes = snap(self._paragraphs[use.paragraph], formula.start, formula.end)
        return any(shape.start <= use.start < shape.head_end for shape in shapes)

    def _stands_alone(self, use: Use) -> bool:
        formula = self._formula(use)
        text = self._paragraphs[use.paragraph].text
        return formula is not None and is_symbol(parse_formula(text[formula.body_start : formula.body_end]))

    def _is_named(self, use: Use) -> bool:
        formula, masked = self._formula(use), self._masked(use.paragraph)
        if formula is None:
            return False
        noun = _NOUN_BEFORE.search(masked, max(0, formula.start - _REACH), formula.start)
        word = noun[1].lower() if noun else "the"
        nodes = parse_formula(self._paragraphs[use.paragraph].text[formula.body_start : formula.body_end])
        return (
            (word not in FUNCTION_WORDS and not _NOT_NOUN.search(word))
            or _APPOSITION.match(masked, formula.end) is not None
            or _COUNTING.search(masked, max(0, formula.start - 10), formula.end + 40) is not None
            or any(node.text in _MEMBERSHIP for node in nodes)
        )

    def _is_marked(self, use: Use) -> bool:
        """Whether a use has a formula of its own, or a link however unsure."""
        equation = equation_at(self._paragraphs[use.paragraph], use)
        is_defined = equation is not None and not equation.is_value
        is_defined |= _LEFT_SIDE.match(self._paragraphs[use.paragraph].text, use.end) is not None
        return is_defined or use.start in self._linked(use.paragraph)

    def _linked_offsets(self, index: int) -> set[int]:
        """The linked symbols without their arguments. A ratio with a sure link introduces its parts."""
        paragraph = self._paragraphs[index]
        entities = {entity.id: entity for entity in paragraph.entities}
        offsets: set[int] = set()
        for relation in paragraph.relations:
            entity = entities[relation.arg1]
            formula = formula_at(paragraph, entity.start, entity.end)
            if formula is None or relation.label not in DESCRIBING_LABELS:
                continue
            shapes = snap(paragraph, entity.start, entity.end)
            offsets.update(*(range(shape.start, shape.head_end) for shape in shapes))
            if not shapes and not formula.display and relation.confidence >= MIN_CONFIDENCE:
                offsets.update(range(entity.start, entity.end))
        return offsets


def _placeholders(latex: str) -> set[str]:
    return {
        write_row(part)
        for statement in statements_in(latex)
        if len(statement.left) <= 3 and (statement.relation or len(statement.left) == 2)
        for node in statement.left
        for bracket in (node.children if node.kind == "group" else [node])
        if bracket.kind == "fence"
        for part, _ in split_parts([child for child in bracket.children if child.text != "&"])
    }
