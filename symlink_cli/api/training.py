"""Train a model."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from symlink_cli.errors import SymlinkError

# Each is `<Kind>Recipe` in the module of its name under `symlink_cli.training`.
_KINDS = ("joint", "ner", "re", "measure")
Paths = str | Path | Sequence[str | Path]


def train(kind: str, *, train: Paths, output: str | Path, dev: Paths = (), **options: Any) -> Path:
    """Train a model of one kind (`joint`, `ner`, `re` or `measure`) and return its folder.

    `options` are those of `symlink train KIND`, with underscores for hyphens. None means the default.
    """
    from symlink_cli.formats.files import reporting

    if kind not in _KINDS:
        raise SymlinkError(f"no recipe {kind}: choose from {', '.join(_KINDS)}")
    recipe = getattr(importlib.import_module(f"symlink_cli.training.{kind}"), f"{kind.capitalize()}Recipe")
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - {field.name for field in fields(recipe)}:
        raise SymlinkError(f"train {kind} has no option {min(unknown)}")
    given |= {name: _paths(given[name]) for name in given.keys() & {"unlabelled", "calibrate"}}
    given |= {name: str(given[name]) for name in given.keys() & {"encoder", "init", "teacher"}}
    with reporting("train into", output):
        recipe(train=_paths(train), dev=_paths(dev), output=Path(output), **given).cook()
    return Path(output)


def _paths(paths: Paths) -> tuple[Path, ...]:
    return (Path(paths),) if isinstance(paths, str | Path) else tuple(map(Path, paths))
