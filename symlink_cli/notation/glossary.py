"""From an annotated paper to one entry for each meaning of each symbol."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from symlink_cli.document import Document, Paragraph
from symlink_cli.latex.readable import plain_text
from symlink_cli.latex.symbols import canonical, without_exponent, without_power
from symlink_cli.notation.definitions import Definition, linked_definitions
from symlink_cli.notation.entries import Entry, Glossary, Undescribed, Use
from symlink_cli.notation.formulas import defining_formula
from symlink_cli.notation.lists import listed_definitions
from symlink_cli.notation.meanings import Meaning, gather_meanings
from symlink_cli.notation.mentions import find_indices, find_mentions
from symlink_cli.notation.selection import select
from symlink_cli.notation.shapes import formula_at, tidy
from symlink_cli.notation.uses import Found, assign_uses
from symlink_cli.notation.values import with_values
from symlink_cli.sourcemap import Source

_MOST_SPELLINGS = 8
_SENTENCE_REACH = 600
# Spellings are counted over a symbol's first uses: a book has thousands of `x`.
_USES_FOR_SPELLINGS = 10


def build_glossary(document: Document) -> Glossary:
    """Entries in order of first use, with the likeliest meaning of a symbol first."""
    listed = listed_definitions(document)
    rows = {(row.paragraph, row.shape.start) for row in listed}
    linked = [
        found for found in linked_definitions(document) if (found.paragraph, found.shape.start) not in rows
    ]
    definitions = listed + linked
    mentions = list(find_mentions(document, dict.fromkeys(found.shape.key for found in definitions)))
    counts = (found.shape.key for found in definitions if found.description.lower().startswith("number of"))
    indices = find_indices(mentions, counts)
    meanings = gather_meanings(definitions, indices)
    uses = assign_uses(document, mentions, meanings, indices)
    glossary = Glossary(
        entries=with_values((_entry(document, m, uses.described[m]) for m in meanings), document),
        undescribed=tuple(_undescribed(document, found) for found in uses.undescribed.values()),
        title=document.title,
        warnings=document.warnings,
        macros=document.macros,
    )
    return select(glossary)


def _entry(document: Document, meaning: Meaning, found: Sequence[Found]) -> Entry:
    best = meaning.best
    # For a listed symbol, the sentence is that of the text's own definition if there is one.
    told = next((definition for definition in meaning.definitions if not definition.listed), best)
    paragraph = None if told.paragraph is None else document.paragraphs[told.paragraph]
    definition = _use_of(told)
    uses = [use for use, _ in found] or ([definition] if definition and not told.listed else [])
    source = best.source or _locate(document, _use_of(best))
    formula, equation = defining_formula(document, told, uses)
    symbol, typed = _symbol(document, best, found)
    exact = [use for use, occurrence in found if occurrence.symbol == best.shape.key]
    forms = {occurrence.symbol: use for use, occurrence in reversed(found)}
    others = sorted(use for form, use in forms.items() if without_power(form) == form)
    commonest = _spellings(document, exact) if canonical(symbol) == best.shape.key else []
    spellings = dict.fromkeys([*commonest, typed, *_spellings(document, others)])
    section = paragraph or (document.paragraphs[uses[0].paragraph] if uses else None)
    return Entry(
        symbol=symbol,
        spellings=tuple(spellings)[:_MOST_SPELLINGS],
        description=best.description,
        confidence=round(meaning.confidence, 3),
        file=source.file if source else None,
        line=source.line if source else None,
        section=section.section if section else "",
        headings=section.headings if section else (),
        sentence=_sentence(paragraph, told) if paragraph else best.description,
        origin="authors" if best.listed else "text",
        formula=formula,
        equation=equation,
        unit=best.unit or None,
        first_use=_locate(document, uses[0] if uses else None),
        definition=definition,
        uses=tuple(uses),
    )


def _sentence(paragraph: Paragraph, definition: Definition) -> str:
    """The defining sentence, or the words and whole formulas around the symbol if it is very long."""
    (start, end), text, at = definition.sentence, paragraph.text, definition.shape.start
    if (display := formula_at(paragraph, at, at + 1)) and display.start < start:
        return f"${definition.shape.latex}$: {definition.description}"
    left, right = max(start, at - _SENTENCE_REACH), min(end, at + _SENTENCE_REACH)
    if left > start:
        formula = formula_at(paragraph, left, left + 1)
        left = formula.end if formula else max(left, text.find(" ", left, at))
    if right < end:
        formula = formula_at(paragraph, right - 1, right)
        right = formula.start if formula else text.rfind(" ", at, right) + 1 or right
    return " ".join(filter(None, ["…" * (left > start), plain_text(text[left:right]), "…" * (right < end)]))


def _symbol(document: Document, best: Definition, found: Sequence[Found]) -> tuple[str, str]:
    """The symbol expanded and as typed. It keeps its arguments unless the paper mostly leaves them out."""
    shape = best.shape
    if best.paragraph is None:
        return shape.latex, best.spelling
    paragraph = document.paragraphs[best.paragraph]
    n_applied = sum(occurrence.arguments is not None for _, occurrence in found)
    is_applied = best.listed or not shape.arguments or 2 * n_applied > len(found)
    end = shape.end if is_applied else shape.head_end
    symbol = shape.latex if is_applied else tidy(paragraph.text[shape.start : end], shape.key)
    return symbol, (_spellings(document, [Use(best.paragraph, shape.start, end)]) or [symbol])[0]


def _undescribed(document: Document, found: Sequence[Found]) -> Undescribed:
    uses = [use for use, _ in found]
    name = without_exponent(found[0][1].symbol)
    exact = [use for use, occurrence in found if occurrence.symbol == name]
    typed = document.paragraphs[exact[0].paragraph].text[exact[0].start : exact[0].end] if exact else name
    symbol = tidy(typed, name)
    source = _locate(document, uses[0])
    return Undescribed(
        symbol=symbol,
        spellings=tuple(_spellings(document, exact)[:_MOST_SPELLINGS]) or (symbol,),
        file=source.file if source else None,
        line=source.line if source else None,
        section=document.paragraphs[uses[0].paragraph].section,
        headings=document.paragraphs[uses[0].paragraph].headings,
        uses=tuple(uses),
    )


def _spellings(document: Document, uses: Sequence[Use]) -> list[str]:
    counts = Counter(
        document.paragraphs[use.paragraph].spelling(use.start, use.end).strip()
        for use in uses[:_USES_FOR_SPELLINGS]
    )
    return [spelling for spelling, _ in counts.most_common() if _is_whole(spelling)]


def _is_whole(spelling: str) -> bool:
    """A span that starts or ends inside a macro's call has no spelling of its own."""
    return bool(spelling) and spelling.count("{") == spelling.count("}") and "$" not in spelling


def _use_of(definition: Definition) -> Use | None:
    if definition.paragraph is None:
        return None
    return Use(definition.paragraph, definition.shape.start, definition.shape.head_end)


def _locate(document: Document, use: Use | None) -> Source | None:
    return use and document.paragraphs[use.paragraph].locate(use.start, use.end)
