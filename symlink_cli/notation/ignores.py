"""Which findings the author has asked not to see, in comments or in the configuration."""

from __future__ import annotations

from collections import defaultdict
from fnmatch import fnmatch

from symlink_cli.document import Document
from symlink_cli.latex.symbols import family
from symlink_cli.notation.config import RULES, CheckConfig
from symlink_cli.notation.entries import Finding
from symlink_cli.notation.selection import symbol_key


class Ignores:
    """A comment that names symbols holds for the whole paper. Any other holds for its line, or for the
    next line if it has a line to itself."""

    def __init__(self, document: Document, config: CheckConfig) -> None:
        self._config = config
        self._macros = {"\\" + macro.name: macro.body for macro in document.macros if not macro.n_arguments}
        self._symbols: dict[str, set[str]] = defaultdict(set)
        self._lines: dict[tuple[str | None, int | None], set[str]] = defaultdict(set)
        for rule in RULES:
            self._add(rule, [*config.ignore_symbols, *config.symbols_by_rule.get(rule, ())])
        with_text = _lines_with_text(document) if document.ignores else set()
        for comment in document.ignores:
            words = comment.words[: comment.words.index("--")] if "--" in comment.words else comment.words
            words = tuple(filter(None, (word.strip(",:") for word in words)))
            symbols = [word for word in words if word not in RULES]
            for rule in [word for word in words if word in RULES] or RULES:
                self._add(rule, symbols)
                if not symbols:
                    self._lines[comment.file, comment.line].add(rule)
                    if (comment.file, comment.line) not in with_text:
                        self._lines[comment.file, comment.line + 1].add(rule)

    def cover(self, finding: Finding, spellings: tuple[str, ...]) -> bool:
        return (
            finding.rule in self._config.ignore_rules
            or finding.rule in self._lines.get((finding.file, finding.line), ())
            or any(
                _name(symbol) in self._symbols[finding.rule] for symbol in (finding.symbol, *spellings[:1])
            )
            or any(fnmatch(finding.file or "", pattern) for pattern in self._config.ignore_files)
        )

    def _add(self, rule: str, symbols: list[str]) -> None:
        for symbol in (symbol.strip("$") for symbol in symbols):
            self._symbols[rule] |= {_name(symbol), _name(self._macros.get(symbol, symbol))}


def _name(symbol: str) -> str:
    return family(symbol_key(symbol))


def _lines_with_text(document: Document) -> set[tuple[str, int]]:
    return {
        (run.file, run.line)
        for paragraph in document.paragraphs
        for run in paragraph.source_map.runs
        if paragraph.text[run.offset : run.offset + 2].strip()
    } | {(row.source.file, row.source.line) for row in document.listed if row.source}
