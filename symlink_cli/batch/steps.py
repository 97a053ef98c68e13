"""The work on one paper: read it, run the models, make its record. Every kind of run shares it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path, PurePosixPath

from symlink_cli.batch.papers import Member, Paper
from symlink_cli.batch.records import Record, ok_record
from symlink_cli.batch.settings import Settings
from symlink_cli.document import Document
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import reporting
from symlink_cli.formats.glossary import glossary_record
from symlink_cli.limits import MAX_UNPACKED_BYTES
from symlink_cli.linking.loading import load_linker
from symlink_cli.measurements.records import MeasuredDocument, Measurement
from symlink_cli.notation.glossary import build_glossary
from symlink_cli.notation.selection import select
from symlink_cli.sources import read_paper, read_paper_bytes
from symlink_cli.sources.trees import read_stream

# Enough of a PDF for the reader to know it for one.
_PDF_START = 4096


@dataclass(frozen=True, slots=True)
class Draft:
    """A paper between two steps. `measurements` has an item for each paragraph, if they are wanted."""

    paper: Paper
    document: Document
    measurements: Sequence[tuple[Measurement, ...]] | None = None


class Models:
    def __init__(self, settings: Settings, *, threads: int | None) -> None:
        device = settings.device
        self._linker = load_linker(
            settings.model.verified(), device=device, votes=settings.votes, threads=threads
        )
        self._measurer = None
        if settings.measure_model:
            from symlink_cli.measurements.measurer import load_measurer

            self._measurer = load_measurer(settings.measure_model.verified(), device=device, threads=threads)

    def apply(self, drafts: Sequence[Draft]) -> list[Draft]:
        """One call of each model for all the papers, so that its batches span them."""
        paragraphs = [paragraph for draft in drafts for paragraph in draft.document.paragraphs]
        linked = self._linker.link(paragraphs)
        measured = self._measurer.measure(paragraphs) if self._measurer else None
        bounds = pairwise(accumulate((len(draft.document.paragraphs) for draft in drafts), initial=0))
        return [
            Draft(
                draft.paper,
                replace(draft.document, paragraphs=tuple(linked[start:end]), annotated=True),
                None if measured is None else measured[start:end],
            )
            for draft, (start, end) in zip(drafts, bounds, strict=True)
        ]


def read(paper: Paper) -> Draft:
    if paper.problem or not paper.path:
        raise SymlinkError(paper.problem)
    if paper.member:
        name = PurePosixPath(paper.member.name).name
        return Draft(paper, read_paper_bytes(_content(paper.path, paper.member), name, strict=True))
    return Draft(paper, read_paper(paper.path, confined=True, strict=True))


def _content(path: Path, member: Member) -> bytes:
    with reporting("read", path), path.open("rb") as file:
        if member.offset + member.size > path.stat().st_size:
            raise SymlinkError(f"{path.name}: the archive is truncated or damaged: it ends in {member.name}")
        file.seek(member.offset)
        size = min(member.size, _PDF_START if member.name.endswith(".pdf") else MAX_UNPACKED_BYTES + 1)
        return read_stream(file, size - 1)


def finish(draft: Draft, settings: Settings) -> Record:
    results = glossary_record(select(build_glossary(draft.document)))
    if settings.annotations:
        from symlink_cli.formats.annotations import annotations_record

        results["annotations"] = annotations_record(draft.document)
    if draft.measurements is not None:
        from symlink_cli.formats.measurements import measurement_records
        from symlink_cli.measurements.si import with_si

        converted = tuple(tuple(map(with_si, found)) for found in draft.measurements)
        results["measurements"] = measurement_records(MeasuredDocument(draft.document, converted))
    return ok_record(draft.paper, results)
