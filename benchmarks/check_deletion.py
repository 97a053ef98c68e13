"""Delete the one sentence that defines a symbol, and see whether `symlink check` then reports the symbol.

    python benchmarks/check_deletion.py PAPERS_FOLDER [--papers NAME...] [--trials N] [--seed N] [--show]

A symbol is tried if the model links it to a description in just one sentence, surely; if no formula outside
that sentence defines it; and if it is itself used outside that sentence (`Y_1` is no use of `Y_N`).
The paragraph is annotated again.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace

from sample_papers import TEN_PAPERS, add_arguments, main_file, share

from symlink_cli import api
from symlink_cli.document import Paragraph
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.latex.symbols import without_indices
from symlink_cli.notation.checks import SURE, check_notation
from symlink_cli.notation.definitions import linked_definitions
from symlink_cli.notation.formulas import equation_at
from symlink_cli.notation.glossary import build_glossary
from symlink_cli.notation.selection import symbol_key


def head(symbol: str) -> str:
    return without_indices(symbol_key(symbol))


def defined_once(document):
    """Each such entry, with the paragraph and span of its sentence. `Y_i` and `Y` count as one symbol."""
    sentences = defaultdict(set)
    for definition in linked_definitions(document):
        sentences[without_indices(definition.shape.key)].add((definition.paragraph, definition.sentence))
    for entry in build_glossary(document).entries:
        if entry.origin == "text" and entry.confidence >= SURE and len(sentences[head(entry.symbol)]) == 1:
            [(index, (start, end))] = sentences[head(entry.symbol)]
            outside = [use for use in entry.uses if use.paragraph != index or not start <= use.start < end]
            equations = (equation_at(document.paragraphs[use.paragraph], use) for use in outside)
            is_still_used = any(not use.inherited for use in outside)
            if is_still_used and not any(equation and not equation.is_value for equation in equations):
                yield entry, index, start, end


def without_sentence(document, model, index: int, start: int, end: int):
    old = document.paragraphs[index]
    text = old.text[:start] + old.text[end:].lstrip()
    new = Paragraph(
        old.id, text, old.section, old.kind, find_formulas(text), headings=old.headings, block=old.block
    )
    paragraphs = (*document.paragraphs[:index], *model.link([new]), *document.paragraphs[index + 1 :])
    return replace(document, paragraphs=paragraphs)


def count_reported(document, model, options) -> tuple[int, int]:
    candidates = list(defined_once(document))
    trials = random.Random(options.seed).sample(candidates, min(options.trials, len(candidates)))
    n_reported = 0
    for entry, *sentence in trials:
        cut = without_sentence(document, model, *sentence)
        findings = check_notation(cut, build_glossary(cut))
        is_reported = any(head(finding.symbol) == head(entry.symbol) for finding in findings)
        n_reported += is_reported
        if options.show and not is_reported:
            print(f"  missed {entry.symbol} ({entry.description}) at {entry.file}:{entry.line}")
    return n_reported, len(trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser, TEN_PAPERS)
    parser.add_argument("--trials", type=int, default=15, help="the most symbols to try in a paper")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the symbols that are not reported")
    options = parser.parse_args()
    model = api.load_model(options.model)
    counts = []
    for name in options.papers:
        document = api.annotate(options.folder / name / main_file(options.folder, name), model=model)
        counts.append(count_reported(document, model, options))
        print(f"{name:20} {share(*counts[-1])}", flush=True)
    print(f"{'all':20} {share(*map(sum, zip(*counts, strict=True)))}")


if __name__ == "__main__":
    main()
