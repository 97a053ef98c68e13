"""What a paper declares beside its text."""

from __future__ import annotations

from dataclasses import dataclass, field

from symlink_cli.document import Macro
from symlink_cli.latex.expansion.macros import Definition
from symlink_cli.latex.expansion.stream import Call


@dataclass(slots=True)
class Entry:
    """A `\\nomenclature` row or an entry of the glossaries package, with its fields as typed."""

    call: Call
    fields: dict[str, str]
    is_symbol: bool = False
    is_nomenclature: bool = False


@dataclass(slots=True)
class Declarations:
    """`theorems` gives the word that each theorem-like environment prints, such as "lemma" for `lem`."""

    title: str = ""
    macros: dict[str, Macro] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)
    theorems: dict[str, str] = field(default_factory=dict)
    column_types: dict[str, str] = field(default_factory=dict)
    # The arguments that a paper has given to a standard environment, whose meaning stays the same.
    extra_arguments: dict[str, Definition] = field(default_factory=dict)
    hidden_environments: set[str] = field(default_factory=set)
