"""The public functions. Each command is one of them, and the commands call nothing else.

A name is imported when it is first used, so that a run pays only for what it needs.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symlink_cli.api.annotating import annotate as annotate
    from symlink_cli.api.annotating import load_model as load_model
    from symlink_cli.api.annotating import read_while_loading as read_while_loading
    from symlink_cli.api.batching import corpus as corpus
    from symlink_cli.api.evaluation import evaluate as evaluate
    from symlink_cli.api.evaluation import render_evaluation as render_evaluation
    from symlink_cli.api.measuring import load_measure_model as load_measure_model
    from symlink_cli.api.measuring import measure as measure
    from symlink_cli.api.measuring import render_measurements as render_measurements
    from symlink_cli.api.measuring import write_measurements as write_measurements
    from symlink_cli.api.notation import check as check
    from symlink_cli.api.notation import glossary as glossary
    from symlink_cli.api.reading import paper_folder as paper_folder
    from symlink_cli.api.reading import read as read
    from symlink_cli.api.rendering import render_annotations as render_annotations
    from symlink_cli.api.rendering import render_findings as render_findings
    from symlink_cli.api.rendering import render_glossary as render_glossary
    from symlink_cli.api.training import train as train
    from symlink_cli.api.writing import Destination as Destination
    from symlink_cli.api.writing import write_annotations as write_annotations
    from symlink_cli.document import Document as Document
    from symlink_cli.errors import SymlinkError as SymlinkError
    from symlink_cli.linking.linker import Linker as Linker
    from symlink_cli.notation.config import load_config as load_config
    from symlink_cli.notation.entries import Entry as Entry
    from symlink_cli.notation.entries import Finding as Finding
    from symlink_cli.notation.entries import Glossary as Glossary

    eval = evaluate

_NAMES = {
    "api.annotating": ("annotate", "load_model", "read_while_loading"),
    "api.batching": ("corpus",),
    "api.evaluation": ("eval", "evaluate", "render_evaluation"),
    "api.measuring": ("load_measure_model", "measure", "render_measurements", "write_measurements"),
    "api.notation": ("check", "glossary"),
    "api.reading": ("paper_folder", "read"),
    "api.rendering": ("render_annotations", "render_findings", "render_glossary"),
    "api.training": ("train",),
    "api.writing": ("Destination", "write_annotations"),
    "document": ("Document",),
    "errors": ("SymlinkError",),
    "linking.linker": ("Linker",),
    "notation.config": ("load_config",),
    "notation.entries": ("Entry", "Finding", "Glossary"),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"symlink_cli.{_HOMES[name]}"), "evaluate" if name == "eval" else name)
