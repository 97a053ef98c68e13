"""A paragraph's running text as HTML. The paper's characters are escaped; only our own tags are markup."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from symlink_cli.document import Formula, Paragraph
from symlink_cli.formats.html.mathml import Span, mathml
from symlink_cli.latex.patterns import GROUP, OPTION
from symlink_cli.latex.readable import plain_text, readable
from symlink_cli.latex.siunitx import SIUNITX

_COMMAND = re.compile(
    rf"""(?P<math>{SIUNITX.pattern} | \\ce{GROUP})
    | \\[A-Za-z]*[cC]ite[A-Za-z]*\*?(?P<notes>{OPTION}{{0,2}})(?P<keys>{GROUP})
    | \\(?P<reference>(?:eq|auto|page|name|sub|[cCv])?ref)\*?(?P<labels>{GROUP})
    | \\(?:url|path|nolinkurl)(?P<address>{GROUP})
    | (?P<newline>\\\\)
    | \\(?P<script>textsuperscript|textsubscript)(?P<raised>{GROUP})""",
    re.VERBOSE,
)
_ENVIRONMENT = re.compile(r"\\begin\s*\{([A-Za-z]+)")
# While the words around it become Unicode, a finished piece of HTML is a number in private-use digits.
_HIDE = str.maketrans("0123456789", "".join(map(chr, range(0xE000, 0xE00A))))
_SHOW = {hidden: digit for digit, hidden in _HIDE.items()}
_HELD = re.compile("([\ue000-\ue009]+)\ue00a")
_TIE = re.compile(r"(?<!\\)~")
_RESERVED = re.compile("[\ue000-\ue00b]")


class Mark(NamedTuple):
    """A span of the paragraph with that index, to be highlighted, and the note that it shows."""

    paragraph: int
    start: int
    end: int
    note: str


class Target(NamedTuple):
    """Where a label leads: an element's id, and the number shown there, if any."""

    id: str
    number: str = ""


class _Piece(NamedTuple):
    start: int
    end: int
    html: Markup


class Prose:
    """One paragraph, with the spans of its symbols and its marks, rendered whole or cell by cell."""

    def __init__(
        self,
        paragraph: Paragraph,
        symbols: Sequence[Span],
        marks: Sequence[Mark],
        targets: Mapping[str, Target],
    ) -> None:
        self._text = _RESERVED.sub("\ufffd", paragraph.text)
        self._symbols = sorted(symbols)
        self._targets = targets
        pieces = [
            _Piece(formula.start, formula.end, self._formula(formula)) for formula in paragraph.formulas
        ]
        self.masked = _masked(self._text, pieces)
        pieces += [_Piece(*found.span(), self._command(found)) for found in _COMMAND.finditer(self.masked)]
        self._pieces = _disjoint([*pieces, *self._symbols_in_prose()])
        self._marks = _merged(marks, self._pieces)

    def html(self, start: int, end: int) -> Markup:
        held = [
            piece for piece in _touching(self._pieces, start, end) if start <= piece.start < piece.end <= end
        ]
        for mark in _touching(self._marks, start, end):
            left, right = max(start, mark.start), min(end, mark.end)
            held += [_Piece(left, left, mark.html), _Piece(right, right, Markup("</mark>"))]
        held.sort(key=lambda piece: piece[:2])
        parts, at = [], start
        for number, piece in enumerate(held):
            parts += [self._text[at : piece.start], str(number).translate(_HIDE), "\ue00a"]
            at = piece.end
        latex = _TIE.sub("\ue00b", "".join(parts) + self._text[at:end])
        words = escape(readable(plain_text(latex)).replace("\ue00b", "\N{NO-BREAK SPACE}"))
        return Markup(_HELD.sub(lambda found: held[int(found[1].translate(_SHOW))].html, words))

    def _formula(self, formula: Formula) -> Markup:
        left, right = formula.body_start, formula.body_end
        inside = self._symbols[slice(*(bisect_left(self._symbols, (at,)) for at in (left, right)))]
        spans = [Span(start - left, min(end, right) - left, attributes) for start, end, attributes in inside]
        if not formula.display:
            return mathml(self._text[left:right], spans)
        named = _ENVIRONMENT.match(self._text, formula.start)
        math = mathml(self._text[left:right], spans, environment=named[1] if named else "")
        if not formula.labels:
            return Markup('<span class="display"><span>{}</span></span>').format(math)
        first, last = (self._targets[formula.labels[at]] for at in (0, -1))
        tag = first.number if first == last else f"{first.number}–{last.number}"
        html = '<span class="display" id="{}"><span>{}</span><span class="tag">({})</span></span>'
        return Markup(html).format(first.id, math, tag)

    def _symbols_in_prose(self) -> Iterator[_Piece]:
        for start, end, attributes in self._symbols:
            if "\0" not in self.masked[start:end]:
                yield _Piece(
                    start, end, Markup("<span {}>{}</span>").format(attributes, self._words(start, end))
                )

    def _command(self, found: re.Match[str]) -> Markup:
        if found["math"]:
            return mathml(self._text[found.start() : found.end()])
        if found["newline"]:
            return Markup("<br>")
        if found["keys"]:
            notes = [readable(plain_text(note)) for note in re.findall(r"\[(.*?)\]", found["notes"])]
            cited = ", ".join(filter(None, [*_names(found["keys"]), *notes[-1:]])).replace("\0", "")
            return Markup('<span class="citation">[{}]</span>').format(" ".join([*notes[:-1], cited]).strip())
        if found["labels"]:
            return Markup(", ").join(
                self._reference(label, found["reference"]) for label in _names(found["labels"])
            )
        if found["address"]:
            return Markup("<code>{}</code>").format(self._text[slice(*found.span("address"))].strip()[1:-1])
        return Markup("<{0}>{1}</{0}>").format(found["script"][4:7], self._words(*found.span("raised")))

    def _reference(self, label: str, command: str) -> Markup:
        target = self._targets.get(label)
        if target and target.number:
            shown = target.number if command == "ref" else f"({target.number})"
            return Markup('<a href="#{}">{}</a>').format(target.id, shown)
        # "Figure fig:setup" would say it twice.
        shown = label.partition(":")[2] or label if command in ("ref", "eqref") else label
        if target:
            return Markup('<a class="reference" href="#{}">{}</a>').format(target.id, shown)
        return Markup('<span class="reference">{}</span>').format(shown)

    def _words(self, start: int, end: int) -> str:
        return readable(plain_text(self._text[start:end]))


def _names(group: str) -> list[str]:
    return [name.strip() for name in group.strip()[1:-1].split(",")]


def _masked(text: str, pieces: Sequence[_Piece]) -> str:
    """The text with NUL in place of each character of the pieces."""
    parts, at = [], 0
    for start, end, _ in pieces:
        parts += [text[at:start], "\0" * (end - start)]
        at = end
    return "".join(parts) + text[at:]


def _disjoint(pieces: Sequence[_Piece]) -> list[_Piece]:
    kept: list[_Piece] = []
    for piece in sorted(pieces, key=lambda piece: (piece.start, -piece.end)):
        if not kept or kept[-1].end <= piece.start:
            kept.append(piece)
    return kept


def _touching(pieces: Sequence[_Piece], start: int, end: int) -> Sequence[_Piece]:
    first = bisect_right(pieces, start, key=lambda piece: piece.end)
    return pieces[first : bisect_left(pieces, end, key=lambda piece: piece.start)]


def _merged(marks: Sequence[Mark], pieces: Sequence[_Piece]) -> list[_Piece]:
    """The marks with their opening tags. A mark grows to hold whole pieces; marks that overlap become one."""
    merged: list[tuple[int, int, list[str]]] = []
    for _, start, end, note in sorted(marks):
        if touched := _touching(pieces, start, end):
            start, end = min(start, touched[0].start), max(end, touched[-1].end)
        if merged and start < merged[-1][1]:
            start, reach, notes = merged.pop()
            merged.append((start, max(reach, end), [*notes, note]))
        elif start < end:
            merged.append((start, end, [note]))
    tag = Markup('<mark tabindex="0" data-note="{}">')
    return [_Piece(start, end, tag.format("; ".join(notes))) for start, end, notes in merged]
