"""Have a larger model label plain papers, for a smaller one to learn from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from symlink_cli.document import DESCRIBING_LABELS, Paragraph
from symlink_cli.linking.loading import load_linker
from symlink_cli.sources import read_paper


def teach(teacher: str, papers: Sequence[Path], dev: Sequence[Paragraph], *, device: str) -> list[Paragraph]:
    """The papers' paragraphs with the teacher's descriptions. Its confidences become the spans' targets."""
    held_out = {paragraph.text for paragraph in dev}
    paragraphs = [
        p for path in papers for p in read_paper(path).paragraphs if p.formulas and p.text not in held_out
    ]
    linker = load_linker(teacher, device=device)
    with tqdm(total=len(paragraphs), desc="teacher", unit="paragraph", disable=None) as bar:
        linked = linker.link(paragraphs, advance=bar.update)
    return [
        replace(
            paragraph,
            relations=tuple(link for link in paragraph.relations if link.label in DESCRIBING_LABELS),
        )
        for paragraph in linked
    ]
