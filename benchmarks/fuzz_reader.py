"""Feed the readers mutated LaTeX, archives and bulk files, and report any crash, slow case or wrong result.

    python benchmarks/fuzz_reader.py [--minutes 2] [--seed 0] [--keep DIR] [FILE.tex...]

One case in ten is a bulk file, read as `symlink corpus` reads it. Another in ten goes on through the model
to every output format, and is read back from those that can be.
Case N is the same on every run: `--seed N --cases 1` repeats it. Further files join the seed inputs.
"""

from __future__ import annotations

import argparse
import gzip
import io
import itertools
import json
import random
import re
import sys
import tarfile
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from symlink_cli import api
from symlink_cli.batch.bulk import papers_in_file
from symlink_cli.batch.records import Record
from symlink_cli.batch.settings import PinnedModel, Settings
from symlink_cli.batch.worker import work
from symlink_cli.document import Document, Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.labels import read_labelled
from symlink_cli.formats.names import ANNOTATION_FORMATS, FINDING_FORMATS, GLOSSARY_FORMATS
from symlink_cli.latex import commands
from symlink_cli.latex.expansion import choices, conditionals, definitions, glossaries, prelude
from symlink_cli.sources import read_paper_bytes

CASES = Path(__file__).parents[1] / "tests" / "reader-cases"
SLOW_SECONDS = 10
# Without a model, a worker only reads.
SETTINGS = Settings(model=PinnedModel("", ""))
HANDLERS = [module.HANDLERS for module in (choices, conditionals, definitions, glossaries)]
COMMANDS = sorted(commands.KNOWN.union(prelude.DEFINITIONS, *HANDLERS))
ENVIRONMENTS = sorted({*commands.KNOWN_ENVIRONMENTS, *commands.FILE_ENVIRONMENTS, "verbatim", "a", "b"})
SNIPPETS = r"""$$ \\ \[ \] \( \) #1 ## \a \a \b \b {a} {b} {\a} {\b} [1] [2][x] \fi \else \endcsname \endinput
    \input{part} \input{main} \usepackage{local} \def\a{\b} \def\b#1{\a{#1}#1} \def\a#1\b{#1} \let\a\b \verb|
    \newenvironment{a}{\begin{b}}{\end{b}} \newenvironment{b}[1]{$}{$} \edef\a{\a\b} \ensuremath{ \text{
    \intertext{ \tag{by \newglossaryentry{a}{name={$\a$},description=\gls{a}} \nomenclature{$x$}{\b}
    \NewDocumentCommand\a{some{^_}r()}{#3#4} \begin{tabular}{>{$}l<{$}*{2}{c}} \documentclass{local}
    \import{./}{part} \subfile{part} \abstract{ \item[ \footnote{ \section{ \url{%"""
PHRASES = ("Let $x_i$ be the mass ", " where $\\a$ is the speed of ", " is the number of ", " 2.5 kg ")
FRAGMENTS = [*"{{{}}}[]$$&#%~^_*= \n\r\0\\é", "\n\n", *SNIPPETS.split(), *PHRASES]


def mutate(text: str, seeds: Sequence[str], rng: random.Random) -> str:
    tokens = re.findall(r"\\[a-zA-Z]+|\w+|.", text, re.DOTALL)
    for _ in range(rng.choice((1, 3, 10, 40))):
        at = rng.randint(0, len(tokens))
        end = at + rng.choice((0, 0, 0, 1, 5))
        other = rng.choice(seeds)
        start = rng.randint(0, len(other))
        tokens[at:end] = rng.choice(
            (
                [],
                tokens[at:end] * rng.choice((2, 50)),
                [other[start : start + 80]],
                ["\\" + rng.choice(COMMANDS), *rng.choices(FRAGMENTS, k=rng.randint(0, 4))],
                [f"\\{rng.choice(('begin', 'end'))}{{{rng.choice(ENVIRONMENTS)}}}"],
                rng.choices(FRAGMENTS, k=rng.randint(1, 6)),
                rng.choices(FRAGMENTS, k=rng.randint(1, 6)),
            )
        )
    return "".join(tokens)


def pack(files: dict[str, str], rng: random.Random) -> bytes:
    buffer = io.BytesIO()
    if rng.random() < 0.5:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, text in files.items():
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()
    data = tar_of({name: text.encode() for name, text in files.items()})
    return gzip.compress(data, mtime=0) if rng.random() < 0.7 else data


def tar_of(files: dict[str, bytes], format: int = tarfile.PAX_FORMAT) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=format) as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def damage(data: bytes, rng: random.Random) -> bytes:
    damaged = bytearray(data[: rng.randint(1, len(data))] if rng.random() < 0.4 else data)
    for _ in range(rng.randint(0, 4)):
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
    return bytes(damaged)


def make_paper(seeds: Sequence[str], rng: random.Random) -> tuple[bytes, dict[str, str]]:
    """The input, and its files if it is undamaged."""
    files = {"main.tex": mutate(rng.choice(seeds), seeds, rng) + "\n"}
    data = files["main.tex"].encode()
    if rng.random() < 0.4:
        files |= {name: mutate(rng.choice(seeds), seeds, rng) for name in ("part.tex", "local.sty")}
        data = pack(files, rng)
    return (damage(data, rng), {}) if rng.random() < 0.15 else (data, files)


def make_bulk(seeds: Sequence[str], rng: random.Random) -> tuple[bytes, int]:
    """A bulk file, and the number of its papers."""
    members = {}
    for number in range(1, rng.randint(2, 5)):
        stem = rng.choice(("2301/2301.0000", "0001/hep-th000100", f"{'é' * 60}/2301.0000")) + str(number)
        if rng.random() < 0.2:
            members[f"{stem}.pdf"] = b"%PDF-1.4"
        else:
            members[f"{stem}.gz"] = gzip.compress(make_paper(seeds, rng)[0], mtime=0)
    data = tar_of(members, rng.choice((tarfile.GNU_FORMAT, tarfile.PAX_FORMAT)))
    # Most of a small tar is the padding at its end, where damage does nothing.
    data = data[: len(data.rstrip(b"\0")) + 3 * tarfile.BLOCKSIZE]
    return damage(data, rng) if rng.random() < 0.8 else data, len(members)


def check(document: Document, files: dict[str, str]) -> None:
    for paragraph in document.paragraphs:
        text, runs = paragraph.text, paragraph.source_map.runs
        assert text and text == " ".join(text.split()), "white space is not collapsed"
        assert runs[0].offset == 0 and all(a.offset < b.offset for a, b in itertools.pairwise(runs))
        done = 0
        for formula in paragraph.formulas:
            assert done <= formula.start < formula.body_start < formula.body_end < formula.end <= len(text)
            done = formula.end
            assert paragraph.spelling(formula.body_start, formula.body_end)
            assert paragraph.locate(formula.body_start, formula.body_end)
        for run in runs if files else ():
            source = files[run.file]
            assert run.line == len(re.findall(r"\r\n?|\n", source[: run.start])) + 1, "wrong line"
            if run.typed is None:
                copy = text[run.offset : run.offset + run.end - run.start]
                assert copy == re.sub("[\0-\x1f\x7f]", " ", source[run.start : run.end]), "wrong offset"


def run_paper(data: bytes, files: dict[str, str], whole_path: bool, folder: Path) -> None:
    """Raises unless the input is read rightly or refused with a message."""
    try:
        document = read_paper_bytes(data, "main.tex")
    except SymlinkError as error:
        assert str(error)
        return
    check(document, files)
    if whole_path:
        check_outputs(api.annotate(document, model=model()), folder)


@cache
def model() -> api.Model:
    return api.load_model(device="cpu", threads=1)


def check_outputs(document: Document, folder: Path) -> None:
    paths = {name: api.write_annotations(document, folder / name, name) for name in ANNOTATION_FORMATS}
    assert api.read(paths["json"][0]) == document, "the JSON reads back changed"
    for name in ("brat", "semeval") if document.paragraphs else ():
        assert labels(read_labelled(folder / name)) == labels(document.paragraphs), f"{name} differs"
    glossary = api.glossary(document)
    findings = api.check(document, folder=folder)
    for name in GLOSSARY_FORMATS:
        api.render_glossary(glossary, name, width=80).encode()
    for name in FINDING_FORMATS:
        api.render_findings(findings, name).encode()


def labels(paragraphs: Sequence[Paragraph]) -> list[object]:
    return [([(e.label, p.text[e.start : e.end]) for e in p.entities], len(p.relations)) for p in paragraphs]


def run_bulk(data: bytes, n_papers: int, folder: Path) -> None:
    """Raises unless each paper is read or gets a record, or a failed record shows that some are lost."""
    path = folder / "bulk.tar"
    path.write_bytes(data)
    results = [work(paper, SETTINGS, None) for paper in papers_in_file(path, path.stem)]
    records = [json.loads(result.line) for result in results if isinstance(result, Record)]
    for record in records:
        assert record["cause"] not in ("bug", "memory"), record["reason"]
    assert len(results) >= n_papers or any(r["status"] == "failed" for r in records), "papers are lost"


def make_case(seed: int, seeds: Sequence[str]) -> tuple[bytes, Callable[[Path], None]]:
    """The input, and its trial, which takes an empty folder."""
    rng = random.Random(seed)
    if seed % 10 == 0:
        data, n_papers = make_bulk(seeds, rng)
        return data, partial(run_bulk, data, n_papers)
    data, files = make_paper(seeds, rng)
    return data, partial(run_paper, data, files, seed % 10 == 5)


def seed_inputs(more: Sequence[Path] = ()) -> list[str]:
    paths = [*sorted(CASES.rglob("*.tex")), *more]
    return [path.read_bytes().decode(errors="replace")[:20_000] for path in paths]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--seed", type=int, default=0, help="the first case")
    parser.add_argument("--cases", type=int, default=sys.maxsize, help="stop after this many")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the failing inputs here")
    options = parser.parse_args()
    seeds = seed_inputs(options.files)
    deadline = time.monotonic() + 60 * options.minutes
    faults = set()
    n_cases = 0
    while n_cases < options.cases and time.monotonic() < deadline:
        seed = options.seed + n_cases
        n_cases += 1
        data, trial = make_case(seed, seeds)
        started = time.process_time()
        try:
            with tempfile.TemporaryDirectory() as folder:
                trial(Path(folder))
            assert time.process_time() - started < SLOW_SECONDS, "slow"
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            if fault not in faults:
                faults.add(fault)
                print(f"case {seed}: {fault}: {error}", flush=True)
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / f"case-{seed}").write_bytes(data)
    print(f"{n_cases} cases, {len(faults)} kinds of fault")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
