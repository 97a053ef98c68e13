from dataclasses import replace

import pytest

from symlink_cli.document import DIRECT, PRIMARY, SYMBOL, Entity, Relation
from symlink_cli.notation.glossary import build_glossary
from symlink_cli.sources import read_paper_bytes


@pytest.fixture(scope="session")
def paper():
    """A document and its glossary, from LaTeX and the description that goes with each `$symbol$`."""

    def link(paragraph, descriptions):
        entities, relations = [], []
        for symbol, description in descriptions.items():
            if (start := paragraph.text.find(description)) >= 0:
                at = paragraph.text.rindex(f"${symbol}$", 0, start) + 1
                entities.append(Entity(symbol, SYMBOL, at, at + len(symbol)))
                entities.append(Entity(description, PRIMARY, start, start + len(description)))
                relations.append(Relation(f"R{len(relations)}", DIRECT, description, symbol))
        return replace(paragraph, entities=tuple(entities), relations=tuple(relations))

    def read(latex, **descriptions):
        document = read_paper_bytes(latex.encode(), "paper.tex")
        document = replace(
            document, paragraphs=tuple(link(each, descriptions) for each in document.paragraphs)
        )
        return document, build_glossary(document)

    return read
