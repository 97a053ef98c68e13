"""Cut the authors' list of symbols out of a paper, and see how much of it the glossary rebuilds.

    python benchmarks/glossary_recall.py PAPERS_FOLDER [--papers NAME...] [--show]

A paper's author_notation.tsv is its list, and notation_location.txt gives the lines that hold it.
  rebuilt   of the rows whose symbol stands alone in the prose, those that have an entry
  agrees    of the rows that have an entry, those where the symbol's likeliest meaning shares half of
            the shorter phrase's content words with the row
  any       the same, for any of the symbol's meanings
"""

import argparse
import shutil
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from sample_papers import add_arguments, main_file, read_table, share

from symlink_cli import api
from symlink_cli.latex.readable import plain_text
from symlink_cli.latex.symbols import canonical
from symlink_cli.notation.glossary import build_glossary
from symlink_cli.notation.phrases import content_words
from symlink_cli.notation.selection import symbol_key

LOOSE = ("mdocean", "alchemical", "book-realanal")
OTHERS = ("wec-mdo", "micro-dsops", "thesis-heatpump", "thesis-tripp", "thesis-dantzig")
MARK = "AUTHORSROW"


def read_without_list(source: Path, main: str):
    """The paper less its list, and the list's rows, which are read at its end to expand their macros."""
    rows = read_table(source / "author_notation.tsv")
    appendix = "".join(f"\n\n{MARK} \\({symbol}\\) {description}\n\n" for symbol, description in rows)
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(source, Path(temporary) / source.name, copy_function=shutil.copyfile)
        for file, first, last in read_table(source / "notation_location.txt"):
            lines = (folder / file).read_bytes().split(b"\n")
            lines[int(first) - 1 : int(last)] = [b""] * len(lines[int(first) - 1 : int(last)])
            (folder / file).write_bytes(b"\n".join(lines))
        before, end, after = (folder / main).read_bytes().partition(b"\n\\end{document}")
        (folder / main).write_bytes(before + appendix.encode() + end + after)
        document = api.read(folder / main)
    marked = [paragraph for paragraph in document.paragraphs if paragraph.text.startswith(MARK)]
    listed = defaultdict(list)
    for row in (row for row in marked if row.formulas):
        formula = row.formulas[0]
        symbol = symbol_key(row.text[formula.body_start : formula.body_end])
        listed[symbol].append(plain_text(row.text[formula.end :]))
    paragraphs = tuple(paragraph for paragraph in document.paragraphs if not paragraph.text.startswith(MARK))
    return replace(document, paragraphs=paragraphs), listed


def symbols_in_prose(document) -> set[str]:
    return {
        symbol_key(paragraph.text[formula.body_start : formula.body_end])
        for paragraph in document.paragraphs
        for formula in paragraph.formulas
        if not formula.display and paragraph.kind != "table"
    }


def agree(first: str, second: str) -> bool:
    words, others = content_words(first), content_words(second)
    return 2 * len(words & others) >= max(1, min(len(words), len(others)))


def measure(document, listed, *, show: bool) -> Counter:
    """An entry stands for each form that it is defined in or merged with, but not for inherited ones."""
    meanings = defaultdict(list)
    for entry in build_glossary(document).entries:
        exact = (use for use in entry.uses if not use.inherited)
        forms = {canonical(document.paragraphs[use.paragraph].text[use.start : use.end]) for use in exact}
        for key in {symbol_key(entry.symbol), *(form for form in forms if "^" not in form)}:
            meanings[key].append(entry.description)
    in_prose = symbols_in_prose(document)
    counts = Counter()
    for symbol, rows in listed.items():
        agreeing = [any(agree(found, row) for row in rows) for found in meanings[symbol]]
        counts.update(
            in_prose=symbol in in_prose,
            rebuilt=symbol in in_prose and bool(agreeing),
            named=bool(agreeing),
            agrees=any(agreeing[:1]),
            any=any(agreeing),
        )
        if show and not any(agreeing[:1]) and (agreeing or symbol in in_prose):
            print(f"  {symbol}: {rows[0]} | {' / '.join(meanings[symbol][:3]) or 'no entry'}")
    return counts


def report(name: str, counts: Counter) -> None:
    shares = [
        (counts["rebuilt"], counts["in_prose"]),
        *((counts[key], counts["named"]) for key in ("agrees", "any")),
    ]
    print(f"{name:16}", *(f"{share(*pair):>15}" for pair in shares), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser, LOOSE + OTHERS)
    parser.add_argument("--show", action="store_true", help="print the rows that are missed or disagree")
    options = parser.parse_args()
    model = api.load_model(options.model)
    print(f"{'paper':16} {'rebuilt':>15} {'agrees':>15} {'any':>15}")
    totals = defaultdict(Counter)
    for name in options.papers:
        document, listed = read_without_list(options.folder / name, main_file(options.folder, name))
        counts = measure(api.annotate(document, model=model), listed, show=options.show)
        totals["all loose lists" if name in LOOSE else "all others"].update(counts)
        report(name, counts)
    for name, counts in totals.items():
        report(name, counts)


if __name__ == "__main__":
    main()
