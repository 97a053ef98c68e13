"""Put sentences together into labelled paragraphs, each in the vocabulary of one field."""

from __future__ import annotations

from collections import defaultdict
from importlib.resources import files
from importlib.resources.abc import Traversable
from random import Random

from symlink_cli.document import Paragraph, ParagraphKind
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.training.generated.filler import Filler

# The kind of paragraph and the lists that its sentences come from, with its share in per cent.
_LAYOUTS: dict[tuple[ParagraphKind, tuple[str, ...]], int] = {
    ("prose", ("definition",)): 18,
    ("prose", ("definition", "definition")): 8,
    ("prose", ("definition", "negative")): 11,
    ("prose", ("negative", "definition")): 9,
    ("prose", ("where",)): 9,
    ("prose", ("respectively",)): 8,
    ("prose", ("negative",)): 8,
    ("prose", ("negative", "negative")): 18,
    ("table", ("table",)): 6,
    ("item", ("item",)): 3,
    ("algorithm", ("algorithm",)): 2,
}


def generate_paragraphs(n: int, seed: int) -> list[Paragraph]:
    """`n` short paragraphs with `Direct` and `Count` links. About a quarter define nothing."""
    random = Random(seed)
    fields = read_fields()
    paragraphs: list[Paragraph] = []
    for kind, sentences in random.choices(list(_LAYOUTS), list(_LAYOUTS.values()), k=n):
        filler = _write(sentences, random.choice(fields), random)
        paragraph = Paragraph(
            f"generated-{seed}-{len(paragraphs)}",
            filler.text,
            kind=kind,
            formulas=find_formulas(filler.text),
            entities=filler.entities(),
            relations=filler.relations(),
        )
        paragraphs.append(paragraph)
    return paragraphs


def read_fields() -> list[dict[str, list[str]]]:
    """For each field, its own lists of phrases added to those that all fields share."""
    folder = files("symlink_cli.training.generated")
    shared = [folder / name for name in ("sentences.txt", "mathematics.txt", "phrases.txt")]
    return [_read_lists([*shared, own]) for own in sorted((folder / "fields").iterdir(), key=str)]


def _read_lists(paths: list[Traversable]) -> dict[str, list[str]]:
    """A line `# name` opens a list, and each line below it is one phrase."""
    lists: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        for block in f"\n{path.read_text(encoding='utf-8')}".split("\n# ")[1:]:
            name, *phrases = block.splitlines()
            lists[name].extend(filter(None, phrases))
    return dict(lists)


def _write(sentences: tuple[str, ...], lists: dict[str, list[str]], random: Random) -> Filler:
    """Draws again until no symbol or description is labelled twice, which no author would write."""
    while True:
        filler = Filler(lists, random)
        for name in sentences:
            filler.add_sentence(random.choice(lists[name]))
        mentions = [filler.text[entity.start : entity.end] for entity in filler.entities()]
        if len(set(mentions)) == len(mentions):
            return filler
