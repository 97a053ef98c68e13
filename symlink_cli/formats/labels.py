"""Read labelled paragraphs, for training and scoring, from any format that holds them."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.annotations import is_annotations, read_annotations
from symlink_cli.formats.brat import read_brat
from symlink_cli.formats.files import read_text
from symlink_cli.formats.json_text import load_json
from symlink_cli.formats.names import LABEL_SUFFIXES
from symlink_cli.formats.semeval import read_semeval
from symlink_cli.formats.validation import refuse


def read_labelled(path: Path) -> list[Paragraph]:
    """All paragraphs of a file or folder of Symlink corpus JSON, `annotate` JSON or BRAT."""
    return [paragraph for paragraphs in read_labelled_files(path).values() for paragraph in paragraphs]


def read_labelled_files(path: Path) -> dict[str, list[Paragraph]]:
    """Paragraphs by file stem, or by relative path where stems repeat. Every bad label is reported."""
    files = _label_files(path)
    stems = Counter(file.stem for file in files)
    found, problems = {}, []
    for file in files:
        name = file.stem if stems[file.stem] == 1 else file.relative_to(path).as_posix()
        try:
            found[name] = _read_file(file)
        except SymlinkError as error:
            problems.append(str(error))
    refuse(problems)
    return found


def _label_files(path: Path) -> list[Path]:
    if not path.exists():
        raise SymlinkError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in LABEL_SUFFIXES
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not files:
        raise SymlinkError(f"{path}: no labels here; expected Symlink .json files or BRAT .ann files")
    return files


def _read_file(file: Path) -> list[Paragraph]:
    if file.suffix.lower() == ".ann":
        return read_brat(file)
    value = load_json(read_text(file), str(file))
    if is_annotations(value):
        return list(read_annotations(value, file.stem, str(file)).paragraphs)
    return read_semeval(value, str(file))
