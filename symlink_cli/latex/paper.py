"""Read LaTeX files as one document."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from symlink_cli.document import Document, ListedSymbol, Paragraph
from symlink_cli.latex.cutting.arguments import Arguments
from symlink_cli.latex.cutting.paragraphs import cut_paragraphs
from symlink_cli.latex.expansion import choices, conditionals, definitions, glossaries, prelude
from symlink_cli.latex.expansion.declarations import Entry
from symlink_cli.latex.expansion.environments import environment_meanings
from symlink_cli.latex.expansion.expander import Expander, Meaning
from symlink_cli.latex.expansion.includes import Files, Includes
from symlink_cli.latex.expansion.output import ExpandedText
from symlink_cli.latex.expansion.stream import Call
from symlink_cli.latex.source_file import SourceFile

_MEANINGS: dict[str, Meaning] = {
    **prelude.DEFINITIONS,
    **definitions.HANDLERS,
    **conditionals.HANDLERS,
    **choices.HANDLERS,
    **glossaries.HANDLERS,
}
_MATH_WRAPPER = re.compile(r"\$([^$]*)\$|\\\((.*)\\\)|\\ensuremath\s*\{(.*)\}")
_BARE_SYMBOL = re.compile(r"[^\W\d]|\\(?!text)[a-zA-Z]+.*|\w[_^].*")


def read_latex(name: str, main: SourceFile, files: Files, folders: Sequence[str] = ()) -> Document:
    """The document that begins in `main`. Includes are sought in `folders`, beside it, and at the root."""
    warnings: list[str] = []
    includes = Includes(files, tuple(dict.fromkeys((*folders, posixpath.dirname(main.name), ""))))
    expander = Expander({**_MEANINGS, **includes.handlers(), **environment_meanings(includes)}, warnings)
    includes.start(expander, main)
    expander.run()
    declared = expander.declared
    paragraphs = cut_paragraphs(ExpandedText(expander.output), declared, warnings)
    title = _read_apart(expander, declared.title, Call(main, 0, 0)).text
    listed = [_listed_symbol(expander, entry) for entry in list(declared.entries.values())]
    read = includes.files_read.values()
    return Document(
        name=name,
        paragraphs=paragraphs,
        title=title,
        macros=tuple(declared.macros.values()),
        listed=tuple(symbol for symbol in listed if symbol),
        files=tuple(includes.files_read),
        ignores=tuple(ignore for file in read for ignore in file.ignores),
        warnings=tuple(dict.fromkeys([*(warning for file in read for warning in file.warnings), *warnings])),
    )


def _read_apart(expander: Expander, text: str, call: Call) -> Paragraph:
    """Text that the paper declares, read with the macros in force at its end, as a list of symbols is."""
    if not text.strip():
        return Paragraph("", "")
    expanded = ExpandedText(expander.expand_apart(text.replace("\f", " "), call))
    paragraphs = cut_paragraphs(expanded, expander.declared, [])
    return paragraphs[0] if paragraphs else Paragraph("", "")


def _listed_symbol(expander: Expander, entry: Entry) -> ListedSymbol | None:
    """None for an entry that is a word or an acronym."""
    fields = entry.fields
    typed = " ".join((fields.get("symbol") or fields.get("name", "")).split())
    name = _read_apart(expander, typed, entry.call)
    if not name.formulas and (entry.is_symbol or "symbol" in fields or _BARE_SYMBOL.fullmatch(typed)):
        name = _read_apart(expander, f"\\ensuremath{{{typed}}}", entry.call)
    if not name.formulas:
        return None
    wrapped = _MATH_WRAPPER.fullmatch(typed)
    description = fields.get("description") or (fields.get("name", "") if "symbol" in fields else "")
    description, unit = _split_unit(description)
    return ListedSymbol(
        symbol=name.text.replace("$", "").removeprefix(r"\(").removesuffix(r"\)").strip(),
        spelling=wrapped[wrapped.lastindex or 0].strip() if wrapped else typed.replace("$", ""),
        description=_read_apart(expander, description, entry.call).text,
        origin="nomenclature" if entry.is_nomenclature else "glossaries",
        source=entry.call.file.source(entry.call.start, entry.call.end),
        unit=_read_apart(expander, fields.get("unit", unit), entry.call).text.strip("[] "),
    )


def _split_unit(description: str) -> tuple[str, str]:
    """nomencl's manual has authors end a description with `\\nomunit{...}`, a macro of their own."""
    description, _, rest = description.partition(r"\nomunit")
    arguments = Arguments(rest)
    return description, arguments.inside(arguments.group(max(rest.find("{"), 0)))
