"""A paper's glossary, and the faults in its notation."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from symlink_cli.api.annotating import Model, annotate
from symlink_cli.api.reading import Paper, paper_folder
from symlink_cli.notation.entries import Finding, Glossary
from symlink_cli.notation.glossary import build_glossary
from symlink_cli.notation.selection import select

if TYPE_CHECKING:
    from symlink_cli.notation.config import CheckConfig


def glossary(
    paper: Paper = ".",
    *,
    sort: Literal["first-use", "frequency", "alphabet"] = "first-use",
    section: str | None = None,
    min_confidence: float | None = None,
    symbol: str | None = None,
    model: Model = None,
    device: str = "auto",
    votes: int | None = None,
    progress: bool = False,
) -> Glossary:
    """An entry for each meaning of each symbol. `section`, `min_confidence` and `symbol` narrow it."""
    document = annotate(paper, model=model, device=device, votes=votes, progress=progress)
    whole = build_glossary(document)
    return select(whole, sort=sort, section=section, min_confidence=min_confidence, symbol=symbol)


def check(
    paper: Paper = ".",
    *,
    config: str | Path | CheckConfig | None = None,
    folder: Path | None = None,
    model: Model = None,
    device: str = "auto",
    votes: int | None = None,
    progress: bool = False,
) -> list[Finding]:
    """Faults in the paper's notation, the most used symbols first.

    Without `config`, a configuration file is looked for from `folder`, by default the paper's own.
    """
    from symlink_cli.notation.checks import check_notation
    from symlink_cli.notation.config import CheckConfig, load_config

    if not isinstance(config, CheckConfig):
        config = load_config(folder or paper_folder(paper), None if config is None else Path(config))
    document = annotate(paper, model=model, device=device, votes=votes, progress=progress)
    return check_notation(document, build_glossary(document), config)
