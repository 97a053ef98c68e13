"""Faults in a paper's notation. Each rule would rather miss a fault than report a false one."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from symlink_cli.document import Document, Paragraph
from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.occurrences import symbols_in
from symlink_cli.latex.readable import readable, readable_math
from symlink_cli.latex.symbols import (
    base_letter,
    canonical,
    stem,
    without_exponent,
    without_indices,
    write_row,
)
from symlink_cli.notation import phrases
from symlink_cli.notation.config import CheckConfig
from symlink_cli.notation.conventions import is_conventional
from symlink_cli.notation.definitions import is_local, sentence_spans, span_around
from symlink_cli.notation.entries import Entry, Finding, Glossary, Undescribed, Use
from symlink_cli.notation.evidence import Evidence
from symlink_cli.notation.ignores import Ignores
from symlink_cli.notation.lists import listed_definitions
from symlink_cli.notation.mentions import find_mentions
from symlink_cli.notation.relatives import Relatives, is_near_miss, undecorated
from symlink_cli.notation.selection import symbol_key
from symlink_cli.notation.shapes import is_symbol

# A finding that rests on a description needs a surer one than the glossary does.
SURE = 0.9
# In a book, a letter is free again after this many paragraphs.
_REACH = 300
# A list of symbols needs those that are used this often, and in this many sections.
_LISTED_USES, _LISTED_SECTIONS = 10, 3
_MANY_USES = 3
_COORDINATES = frozenset("xyz")
_NUMBERED_COORDINATE = re.compile(r"x_\{[123]\}")
# Time, the identity, and a letter in the type of code.
_SELF_EVIDENT = re.compile(r"t|(?:\\[a-z]+\{)*I\}*(?:_\{[dnmNM].*)?|\\(?:text|math)(?:tt|sf)\b.*")
_SUMMARY = re.compile(r"abstract|summary|highlights|^$", re.IGNORECASE)


class _Fault(NamedTuple):
    rule: str
    row: Entry | Undescribed
    message: str
    # Where to report it, if not at the row's own place.
    use: Use | None = None


def check_notation(
    document: Document, glossary: Glossary, config: CheckConfig | None = None
) -> list[Finding]:
    """The findings that are not ignored, those about the most used symbols first."""
    evidence = Evidence(document)
    near_misses = list(_near_misses(document, glossary))
    mistyped = {fault.row.symbol for fault in near_misses}
    faults = [
        *near_misses,
        *(fault for fault in _undefined(glossary, evidence) if fault.row.symbol not in mistyped),
        *_redefined(document, glossary, evidence),
        *_used_before_defined(document, glossary, evidence),
        *_against_list(document, glossary),
    ]
    ignores = Ignores(document, config or CheckConfig())
    findings = []
    for rule, row, message, use in sorted(faults, key=lambda fault: -len(fault.row.uses)):
        source = use and document.paragraphs[use.paragraph].locate(use.start, use.end)
        file, line = (source.file, source.line) if source else (row.file, row.line)
        finding = Finding(
            rule=rule, symbol=row.symbol, file=file, line=line, message=f"{_name(row)} {message}"
        )
        if not ignores.cover(finding, row.spellings):
            findings.append(finding)
    return findings


def _name(row: Entry | Undescribed) -> str:
    return f"${row.spellings[0] if row.spellings else row.symbol}$"


def _place(entry: Entry) -> str:
    return f" at {entry.file}:{entry.line}" if entry.file else ""


def _times(row: Entry | Undescribed) -> str:
    return "once" if len(row.uses) == 1 else f"{len(row.uses)} times"


def _undefined(glossary: Glossary, evidence: Evidence) -> Iterator[_Fault]:
    silent = [row for row in glossary.undescribed if not evidence.introduce(row.uses)]
    names = {row.symbol for row in silent}
    known = [symbol_key(entry.symbol) for entry in glossary.entries]
    known += [symbol_key(row.symbol) for row in glossary.undescribed if row.symbol not in names]
    members = [found.symbol for key in known if key.startswith(("(", "\\{")) for found in symbols_in(key)]
    relatives = Relatives(known + members, map(symbol_key, names))
    coordinates = _COORDINATES & {*known, *map(symbol_key, names)}
    reported: set[str] = set()
    for row in sorted(silent, key=lambda row: -len(row.uses)):
        key = symbol_key(row.symbol)
        is_coordinate = len(coordinates) > 1 and base_letter(key) in coordinates and "_" not in key
        is_coordinate |= _NUMBERED_COORDINATE.fullmatch(key) is not None
        recurs = len(row.uses) >= _MANY_USES and row.uses[0].paragraph != row.uses[-1].paragraph
        if is_coordinate or _SELF_EVIDENT.fullmatch(key) or relatives.hint_at(key, recurs):
            continue
        is_passing = evidence.is_aside(row.uses) or evidence.is_incidental(row.uses[0])
        if is_passing or all(map(evidence.is_placeholder, row.uses)):
            continue
        # One description mends all the symbols on one letter, so one finding stands for them.
        if (letter := stem(undecorated(key))) not in reported:
            reported.add(letter)
            yield _Fault("undefined", row, f"is used {_times(row)} and never described")


def _near_misses(document: Document, glossary: Glossary) -> Iterator[_Fault]:
    """A sentence uses one symbol and then explains another that looks like it."""
    undescribed: dict[tuple[int, str], list[tuple[Use, Undescribed]]] = defaultdict(list)
    for row in glossary.undescribed:
        for use in row.uses:
            undescribed[use.paragraph, base_letter(symbol_key(row.symbol)).lower()].append((use, row))
    reported: set[str] = set()
    sentences = cache(lambda index: sentence_spans(document.paragraphs[index]))
    for entry in glossary.entries:
        key, definition = symbol_key(entry.symbol), entry.definition
        nearby = undescribed.get((definition.paragraph, base_letter(key).lower())) if definition else None
        if not definition or not nearby:
            continue
        paragraph = document.paragraphs[definition.paragraph]
        start, end = span_around(sentences(definition.paragraph), definition.start)
        where = paragraph.text.rfind("where", start, definition.start)
        sentence = Use(definition.paragraph, start, start), Use(definition.paragraph, end, end)
        if where < 0 or sum(sentence[0] <= use < sentence[1] for use in entry.uses) > 1:
            continue
        for use, row in nearby:
            is_before = start <= use.start < where
            if is_before and row.symbol not in reported and is_near_miss(symbol_key(row.symbol), key):
                reported.add(row.symbol)
                yield _Fault("near-miss", row, f"is used, but the text explains {_name(entry)}", use)


def _by_symbol(glossary: Glossary) -> dict[str, list[Entry]]:
    entries: dict[str, list[Entry]] = defaultdict(list)
    for entry in glossary.entries:
        entries[symbol_key(entry.symbol)].append(entry)
    return entries


def _redefined(document: Document, glossary: Glossary, evidence: Evidence) -> Iterator[_Fault]:
    for entries in (entries for key, entries in _by_symbol(glossary).items() if _is_variable(key)):
        lasting = sorted(
            (entry.definition, at, entry)
            for at, entry in enumerate(entries)
            if entry.definition
            and _is_sure(entry)
            and not is_local(document.paragraphs[entry.definition.paragraph])
        )
        for (earlier, _, old), (later, _, new) in pairwise(lasting):
            is_near = 0 < later.paragraph - earlier.paragraph < _REACH
            # The text mostly rewords a row of the authors' list.
            is_new = evidence.is_announced(later) and (old.origin == "text" or evidence.is_stated(earlier))
            if is_near and is_new and _are_unrelated(old, new) and not _differ_in_arguments(old, new):
                message = (
                    f'is "{readable(new.description)}" here, but "{readable(old.description)}"{_place(old)}'
                )
                yield _Fault("redefined", new, message, later)


def _differ_in_arguments(first: Entry, second: Entry) -> bool:
    """`p(x)` and `p(y|x)` are told apart by their arguments."""
    return len({canonical(first.symbol), canonical(second.symbol), symbol_key(first.symbol)}) == 3


def _are_unrelated(first: Entry, second: Entry) -> bool:
    """Neither description shares a word with the other's sentence, nor part of one, as "timescale" may."""
    return not any(
        word[:5] in other or (len(other) > 3 and other[:5] in word)
        for one, two in ((first, second), (second, first))
        for word in phrases.content_words(one.description)
        for other in phrases.content_words(two.description) | phrases.content_words(two.sentence)
    )


def _is_sure(entry: Entry) -> bool:
    return entry.confidence >= SURE and not phrases.is_generic(entry.description)


def _without_twins(glossary: Glossary) -> list[Entry]:
    """The entries that are their symbol's only meaning, whatever its accents and indices."""
    forms = [undecorated(symbol_key(entry.symbol)) for entry in glossary.entries]
    counts = Counter(forms)
    return [entry for entry, form in zip(glossary.entries, forms, strict=True) if counts[form] == 1]


def _used_before_defined(document: Document, glossary: Glossary, evidence: Evidence) -> Iterator[_Fault]:
    """A symbol is used a section ahead of its description."""
    for entry in _without_twins(glossary):
        key, definition = symbol_key(entry.symbol), entry.definition
        if not definition or entry.origin == "authors" or not _is_sure(entry):
            continue
        early = [use for use in entry.uses if use.paragraph < definition.paragraph]
        first = next(
            (use for use in early if _is_in_order(document.paragraphs[use.paragraph]) and not use.inherited),
            None,
        )
        is_passing = is_local(document.paragraphs[definition.paragraph]) or is_conventional(key)
        if first is None or is_passing or not _is_variable(key):
            continue
        paragraph = document.paragraphs[first.paragraph]
        is_ahead = paragraph.section != entry.section and definition.paragraph - first.paragraph < _REACH
        # A paragraph with a reference may point to the description.
        is_untold = "ref{" not in paragraph.text and not evidence.introduce(early)
        # An ordinal, a limit or an argument is another use of the letter.
        is_other = any(evidence.is_incidental(use) or evidence.is_placeholder(use) for use in early)
        if is_ahead and is_untold and not is_other and evidence.is_stated(definition):
            message = f'is used before it is described as "{readable(entry.description)}"{_place(entry)}'
            yield _Fault("used-before-defined", entry, message, first)


def _is_in_order(paragraph: Paragraph) -> bool:
    """Floats move, and an abstract may run ahead of the paper."""
    return paragraph.kind in ("prose", "item") and not _SUMMARY.search(paragraph.section)


def _against_list(document: Document, glossary: Glossary) -> Iterator[_Fault]:
    """Compare the text with a list that is meant to be whole, as a table of some parameters is not."""
    has_list = any(entry.origin == "authors" for entry in glossary.entries)
    listed = (
        {row.shape.key for row in listed_definitions(document) if row.in_nomenclature} if has_list else set()
    )
    if not listed:
        return
    unused = [entry for entry in glossary.entries if not entry.uses and symbol_key(entry.symbol) in listed]
    unused = [entry for entry in unused if _can_be_found(entry.symbol)]
    seen = _count_mentions(document) if unused else {}
    n_rows = {entry.symbol: int(entry.definition is not None) for entry in unused}
    for entry in unused:
        key = symbol_key(entry.symbol)
        # A list of subscripts sets them upright, but a script's canonical form has no font.
        forms = (key, write_row(parse_formula(key), in_script=True))
        if max(seen.get(without_indices(form), 0) for form in forms) <= n_rows[entry.symbol]:
            yield _Fault("unused", entry, "is in the list of symbols, but is never used")
    # A list that is mostly of operators and constructions does not set out to name the variables.
    if 2 * sum(map(_is_variable, listed)) > len(listed):
        yield from _unlisted(document, glossary)


def _is_variable(key: str) -> bool:
    letter = readable_math(base_letter(key))
    return len(letter) == 1 and letter.isalpha()


def _unlisted(document: Document, glossary: Glossary) -> Iterator[_Fault]:
    relatives = Relatives(symbol_key(entry.symbol) for entry in glossary.entries if entry.origin == "authors")
    for entry in _without_twins(glossary):
        key = symbol_key(entry.symbol)
        # A letter with several meanings, or one that a theorem introduces, is a passing variable.
        if not entry.definition or is_local(document.paragraphs[entry.definition.paragraph]):
            continue
        sections = {document.paragraphs[use.paragraph].section for use in entry.uses}
        is_common = len(sections) >= _LISTED_SECTIONS and len(entry.uses) >= _LISTED_USES
        is_covered = relatives.explain(key) or relatives.have_letter(key)
        if is_common and _is_sure(entry) and not is_conventional(key) and not is_covered:
            yield _Fault(
                "unlisted", entry, f"({readable(entry.description)}) is missing from the list of symbols"
            )


def _can_be_found(symbol: str) -> bool:
    """Not so a pattern such as `A \\cup B`, or a command that is defined out of sight."""
    nodes = parse_formula(symbol)
    return is_symbol(nodes) and nodes[0].kind not in ("fence", "function", "unknown")


def _count_mentions(document: Document) -> dict[str, int]:
    """How often each symbol occurs in any part, as a script or under one too."""
    symbols = Counter(found.symbol for mentions in find_mentions(document) for found in mentions.occurrences)
    counts: Counter[str] = Counter()
    for symbol, count in symbols.items():
        forms = (symbol, without_exponent(symbol), stem(symbol), re.sub(r"_\{[^{}]*\}", "", symbol))
        labels = [label for script in re.findall(r"[_^]\{([^{}]*)\}", symbol) for label in script.split(",")]
        counts.update(dict.fromkeys(map(without_indices, (*forms, *labels)), count))
    return counts
