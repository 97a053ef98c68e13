"""Run a model over a paper."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from symlink_cli.api.reading import Paper, read
from symlink_cli.document import Document, Paragraph
from symlink_cli.formats.names import LABEL_SUFFIXES
from symlink_cli.linking.linker import Linker

Model: TypeAlias = str | Path | Linker | None


def load_model(
    model: Model = None, *, device: str = "auto", votes: int | None = None, threads: int | None = None
) -> Linker:
    """Load a model once, to pass as `model=` any number of times.

    `model` is a bundled name, a folder or a Hugging Face hub id; None is the bundled default.
    `votes` is how many of the model's voters must agree on a link.
    """
    if model is None or isinstance(model, str | Path):
        from symlink_cli.linking.loading import load_linker

        return load_linker(model, device=device, votes=votes, threads=threads)
    return model if votes is None else model.with_votes(votes)


def read_while_loading(
    paper: Paper, *, model: Model = None, device: str = "auto", votes: int | None = None
) -> tuple[Document, Model]:
    """The paper, and what to pass on as `model`: the bundled one, loaded meanwhile, if the paper needs it."""
    if model is not None or isinstance(paper, Document) or Path(paper).suffix.lower() in LABEL_SUFFIXES:
        return read(paper), model
    # Imports hold the GIL, so they come first. ONNX Runtime then builds its sessions without it.
    import_module("symlink_cli.linking.loading")
    import_module("symlink_cli.runtime.onnx_backend")
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(load_model, device=device, votes=votes)
        return read(paper), loading.result()


def annotate(
    paper: Paper = ".",
    *,
    model: Model = None,
    device: str = "auto",
    votes: int | None = None,
    progress: bool = False,
) -> Document:
    """The paper with its symbols, descriptions and links marked. An annotated one stays as it is."""
    document, model = read_while_loading(paper, model=model, device=device, votes=votes)
    if document.annotated:
        return document
    paragraphs = link(load_model(model, device=device, votes=votes), document.paragraphs, progress=progress)
    return replace(document, paragraphs=tuple(paragraphs), annotated=True)


def link(linker: Linker, paragraphs: Sequence[Paragraph], *, progress: bool) -> list[Paragraph]:
    if not progress:
        return linker.link(paragraphs)
    from tqdm import tqdm

    with tqdm(total=len(paragraphs), unit=" paragraphs", delay=1, leave=False) as bar:
        return linker.link(paragraphs, advance=bar.update)
