"""Draw random glossary rows or findings for a judge to read, and score the judge's verdicts.

    python benchmarks/draw_sample.py rows PAPERS_FOLDER --seed 1 --verdicts rows.tsv > rows.txt
    python benchmarks/draw_sample.py findings PAPERS_FOLDER --seed 1 --verdicts findings.tsv > findings.txt
    python benchmarks/draw_sample.py score rows.tsv

What is printed quotes the papers. The verdict file does not, so it can be kept: it has a line for each item,
whose last column the judge fills with `yes` or `no`. A row gets `yes` if its description is what the symbol
means at that place and tells a reader something; a finding, if what it says of the paper is true and an
author would want to know.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from sample_papers import TEN_PAPERS, add_arguments, main_file, read_table, share

from symlink_cli import api
from symlink_cli.notation.checks import check_notation
from symlink_cli.notation.glossary import build_glossary
from symlink_cli.notation.selection import select

HEADER = ["item", "paper", "kind", "symbol", "file", "line", "verdict"]
MARGIN = 250
MOST_PASSAGES = 6


def passage(document, use) -> str:
    paragraph = document.paragraphs[use.paragraph]
    source, text = paragraph.locate(use.start, use.end), paragraph.text
    before, after = text[max(0, use.start - MARGIN) : use.start], text[use.end : use.end + MARGIN]
    marked = f"{before}>>{text[use.start : use.end]}<<{after}"
    return f"  {source.file}:{source.line}: {marked}" if source else f"  {marked}"


def rows(document):
    """Each item's kind, the thing itself, what it claims, and the uses to quote."""
    for entry in build_glossary(document).entries:
        yield (
            entry.origin,
            entry,
            entry.description,
            [entry.definition] if entry.definition else entry.uses[:1],
        )


def findings(document):
    glossary = build_glossary(document)
    for finding in check_notation(document, glossary):
        found = select(glossary, symbol=finding.symbol)
        definitions = [entry.definition for entry in found.entries if entry.definition]
        uses = sorted(use for row in (*found.entries, *found.undescribed) for use in row.uses)
        first_in_paragraph = {use.paragraph: use for use in reversed(uses)}
        quoted = dict.fromkeys([*definitions, *sorted(first_in_paragraph.values())])
        yield finding.rule, finding, finding.message, sorted(list(quoted)[:MOST_PASSAGES])


def draw(options) -> None:
    if options.verdicts.exists():
        raise SystemExit(f"{options.verdicts} exists already")
    model = api.load_model(options.model)
    items = []
    for name in options.papers:
        document = api.annotate(options.folder / name / main_file(options.folder, name), model=model)
        items += [(name, document, *item) for item in options.items(document)]
    chosen = sorted(random.Random(options.seed).sample(range(len(items)), min(options.size, len(items))))
    print(f"{len(chosen)} of {len(items)}, seed {options.seed}")
    lines = [HEADER]
    for number, at in enumerate(chosen, 1):
        name, document, kind, item, claim, uses = items[at]
        lines.append([number, name, kind, item.symbol, item.file, item.line, ""])
        print(f"\n{number}. {name} {item.file}:{item.line} [{kind}] {item.symbol}: {claim}")
        print(*(passage(document, use) for use in uses), sep="\n")
    options.verdicts.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), encoding="utf-8")


def score(options) -> None:
    verdicts = defaultdict(list)
    for line in read_table(options.verdicts)[1:]:
        if len(line) != len(HEADER) or line[-1] not in ("yes", "no"):
            raise SystemExit(f"item {line[0]} needs yes or no in its last column")
        for group in ("all", f"kind {line[2]}", f"paper {line[1]}"):
            verdicts[group].append(line[-1] == "yes")
    for group, found in sorted(verdicts.items()):
        print(f"{group:28} {share(sum(found), len(found))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for items, size in ((rows, 200), (findings, 100)):
        command = commands.add_parser(items.__name__)
        add_arguments(command, TEN_PAPERS)
        command.add_argument("--size", type=int, default=size)
        command.add_argument("--seed", type=int, required=True)
        command.add_argument("--verdicts", type=Path, required=True, help="the file to write for the judge")
        command.set_defaults(run=draw, items=items)
    command = commands.add_parser("score")
    command.add_argument("verdicts", type=Path)
    command.set_defaults(run=score)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
