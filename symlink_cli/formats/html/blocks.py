"""A document's paragraphs as headings, lists, tables and the rest, with its symbols tagged."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from symlink_cli.document import Document, Paragraph
from symlink_cli.formats.html.mathml import Span
from symlink_cli.formats.html.prose import Mark, Prose, Target
from symlink_cli.notation.entries import Glossary, Use

_CELL_END = re.compile(r"(?P<row>\\\\|\Z)|\\.|(?P<cell>&)")


def render_blocks(document: Document, glossary: Glossary, marks: Iterable[Mark]) -> Iterator[Markup]:
    """The top-level elements. Paragraph 7 has the id `p7`; a symbol with meaning 7 has `data-m=7`."""
    symbols, targets = _symbols(glossary), _targets(document)
    marked: defaultdict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        marked[mark[0]].append(mark)
    previous_block = ""
    runs = groupby(enumerate(document.paragraphs), key=lambda pair: (pair[1].kind, pair[1].block))
    for (kind, block), run in runs:
        elements = [
            _element(index, paragraph, Prose(paragraph, symbols[index], marked[index], targets))
            for index, paragraph in run
        ]
        if kind == "item":
            elements = [Markup("<ul>{}</ul>").format(Markup("\n").join(elements))]
        if block:
            name = Markup('<span class="block-name">{}</span>').format(block.rpartition(":")[0])
            content = Markup("\n").join([name, *elements] if block != previous_block else elements)
            elements = [Markup('<div class="block">{}</div>').format(content)]
        previous_block = block or (previous_block if kind == "footnote" else "")
        yield from elements


def _element(index: int, paragraph: Paragraph, prose: Prose) -> Markup:
    if paragraph.kind == "table":
        return Markup('<div class="table" id="p{}"><table>{}</table></div>').format(index, _rows(prose))
    heading = f"h{min(max(len(paragraph.headings), 1) + 1, 6)}"
    tag = {"heading": heading, "item": "li"}.get(paragraph.kind, "p")
    html = prose.html(0, len(paragraph.text))
    return Markup('<{0} id="p{1}" class="{2}">{3}</{0}>').format(tag, index, paragraph.kind, html)


def _rows(prose: Prose) -> Markup:
    rows: list[Markup] = []
    cells: list[Markup] = []
    at = 0
    for end in _CELL_END.finditer(prose.masked):
        if end.lastgroup:
            cells.append(prose.html(at, end.start()))
            at = end.end()
        if end.lastgroup == "row":
            if any(cells):
                rows.append(Markup("<tr><td>{}</td></tr>").format(Markup("</td><td>").join(cells)))
            cells = []
    return Markup("\n").join(rows)


def _symbols(glossary: Glossary) -> defaultdict[int, list[Span]]:
    """Each paragraph's symbols. Meanings are numbered through the entries, then the undescribed symbols."""
    attributes: dict[tuple[int, int, int], str] = {}
    for number, item in enumerate(glossary.undescribed, len(glossary.entries)):
        attributes |= _tag(item.uses, f'data-m="{number}"')
    for number, entry in enumerate(glossary.entries):
        attributes |= _tag(entry.uses, f'data-m="{number}" tabindex="0"')
    for number, entry in enumerate(glossary.entries):
        if entry.definition:
            attributes |= _tag([entry.definition], f'data-m="{number}" tabindex="0" data-definition')
    symbols: defaultdict[int, list[Span]] = defaultdict(list)
    for (paragraph, start, end), text in attributes.items():
        symbols[paragraph].append(Span(start, end, Markup(text)))
    return symbols


def _tag(uses: Sequence[Use], attributes: str) -> dict[tuple[int, int, int], str]:
    return {use[:3]: attributes + " data-inherited" * use.inherited for use in uses}


def _targets(document: Document) -> dict[str, Target]:
    """Labelled equations are numbered in order: the paper's own numbers exist only once it is typeset."""
    targets: dict[str, Target] = {}
    for paragraph in document.paragraphs:
        for formula in paragraph.formulas:
            element = f"e{len(targets) + 1}"
            for label in formula.labels:
                targets.setdefault(label, Target(element, str(len(targets) + 1)))
    for index, paragraph in enumerate(document.paragraphs):
        for label in paragraph.labels:
            targets.setdefault(label, Target(f"p{index}"))
    return targets
