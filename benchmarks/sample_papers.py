"""The papers that the notation benchmarks read: a folder each, listed in an INDEX.tsv."""

import argparse
import csv
from pathlib import Path

# Ten fields of science, and no book.
TEN_PAPERS = (
    "alchemical", "araa-gps", "bicycle-falls", "ccl", "emcee", "euler-inversion", "legwork", "msd-errors",
    "pyjac", "sticky-expectations",
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser, papers) -> None:
    parser.add_argument("folder", type=Path, help="the folder of papers, with its INDEX.tsv")
    parser.add_argument("--papers", nargs="+", default=papers, metavar="NAME")
    parser.add_argument("--model", help="a model other than the bundled one")


def read_table(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row]


def main_file(folder: Path, name: str) -> str:
    """The path of a paper's main file inside its folder."""
    return {row[0]: row[1] for row in read_table(folder / "INDEX.tsv")}[name]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "0/0"
