"""Finished paragraphs: cut the text, rejoin what one sentence spans, and name the sections."""

from __future__ import annotations

import re

from symlink_cli.document import Paragraph
from symlink_cli.latex.cutting.cells import Cells
from symlink_cli.latex.cutting.cutter import Cutter
from symlink_cli.latex.cutting.drafts import SPACE, Draft, Rendering
from symlink_cli.latex.cutting.environments import Environments
from symlink_cli.latex.cutting.formulas import Formulas
from symlink_cli.latex.expansion.declarations import Declarations
from symlink_cli.latex.expansion.output import ExpandedText
from symlink_cli.sourcemap import SourceMap

_CONTINUES = re.compile(r"[a-z,;]|(?:Where|Here|With)\b")
_ENDS_SENTENCE = re.compile(r"[.!?][\s)'\"}\\,;]*$")
_INTRODUCES_SYMBOLS = re.compile(r"(?:\b(?:[Ww]here|[Ww]ith|[Hh]ere|which|[Ll]et|denote)\s*[:,]?|:)$")
_BARE_COMMANDS = re.compile(r"(?:\\[a-zA-Z@]++\*?|\{\}|[^\w{])*+")
_SHORT_ITEM = 200
# Every paragraph repeats the titles above it.
_MAX_TITLE = 300


def cut_paragraphs(
    expanded: ExpandedText, declared: Declarations, warnings: list[str]
) -> tuple[Paragraph, ...]:
    cutter = Cutter(expanded, warnings)
    # Each of these adds its actions to the cutter.
    formulas = Formulas(cutter)
    Environments(cutter, formulas, Cells(cutter, formulas), declared)
    cutter.cut()
    renderings = {draft: Rendering(expanded, draft.parts) for draft in cutter.flows.drafts}
    paragraphs: list[Paragraph] = []
    for first, *rest in _groups(renderings):
        rendering = renderings[first]
        if rest:
            parts = [part for draft in (first, *rest) for part in (*draft.parts, SPACE)]
            rendering = Rendering(expanded, parts)
        if rendering.formulas or not _BARE_COMMANDS.fullmatch(rendering.text):
            headings = tuple(renderings[heading].text[:_MAX_TITLE] for heading in first.headings)
            paragraph = Paragraph(
                id=f"p{len(paragraphs) + 1}",
                text=rendering.text,
                section=headings[-1] if headings else "",
                kind=first.kind,
                formulas=tuple(rendering.formulas),
                source_map=SourceMap(tuple(rendering.runs)),
                headings=headings,
                block=first.block,
                labels=tuple(label for draft in (first, *rest) for label in draft.labels),
            )
            paragraphs.append(paragraph)
    return tuple(paragraphs)


def _groups(renderings: dict[Draft, Rendering]) -> list[list[Draft]]:
    """The drafts that make up each paragraph, in the order in which the paragraphs begin."""
    groups: list[list[Draft]] = []
    group_of: dict[Draft, list[Draft]] = {}
    for draft, rendering in renderings.items():
        before = draft.follows
        if before is None:
            joins = False
        elif draft.kind == "item" and (before.kind != "item" or group_of[before][0].kind != "item"):
            listing = before.kind == "item" or _introduces_list(renderings[before])
            joins = listing and _is_short_definition(rendering)
        else:
            joins = _one_sentence(renderings[before], rendering) and draft.kind == before.kind
        if before is not None and joins:
            group_of[draft] = group_of[before]
        else:
            group_of[draft] = []
            groups.append(group_of[draft])
        group_of[draft].append(draft)
    return groups


def _introduces_list(rendering: Rendering) -> bool:
    return _INTRODUCES_SYMBOLS.search(rendering.text[-12:]) is not None


def _is_short_definition(item: Rendering) -> bool:
    return len(item.text) <= _SHORT_ITEM and bool(item.formulas) and item.formulas[0].start == 0


def _one_sentence(before: Rendering, after: Rendering) -> bool:
    """Whether a blank line beside a display falls inside a sentence."""
    last = before.formulas[-1] if before.formulas else None
    first = after.formulas[0] if after.formulas and after.formulas[0].start == 0 else None
    if last and last.display and last.end == len(before.text):
        is_open = not _ENDS_SENTENCE.search(before.text[last.body_start : last.body_end][-20:])
        return _CONTINUES.match(after.text) is not None or (first is not None and (is_open or first.display))
    return first is not None and first.display
