"""How a paper is typed changes no entry of its glossary, and every place leads back to the source."""

import random
import re

import pytest

from symlink_cli import api

MEANINGS = {
    "m": "mass",
    r"\rho": "density",
    r"\mathbf{v}": "velocity",
    "T_0": "initial temperature",
    r"\lambda": "wavelength",
    r"\hat{p}": "pressure",
}
SENTENCES = ["Let ${}$ be the {}.", "Here ${}$ is the {}.", "Let ${}$ denote the {}."]


def random_paragraphs(rng):
    meanings = rng.sample(sorted(MEANINGS.items()), 4)
    paragraphs = [rng.choice(SENTENCES).format(*meaning) for meaning in meanings]
    return [*paragraphs, f"It follows that ${meanings[0][0]}$ grows with ${meanings[1][0]}$."]


def respaced(paragraphs, rng, gaps):
    return {"main.tex": "\n\n".join(re.sub(" ", lambda _: rng.choice(gaps), text) for text in paragraphs)}


def rewrapped(paragraphs, rng):
    return respaced(paragraphs, rng, [" ", "\n", "\n  "])


def with_crlf(paragraphs, rng):
    return {"main.tex": rewrapped(paragraphs, rng)["main.tex"].replace("\n", "\r\n")}


def with_comments(paragraphs, rng):
    return respaced(paragraphs, rng, [" ", " % Let $z$ be the café's depth.\n"])


def with_an_include(paragraphs, rng):
    index = rng.randrange(len(paragraphs))
    rest = [*paragraphs[:index], r"\input{part}", *paragraphs[index + 1 :]]
    return {"main.tex": "\n\n".join(rest), "part.tex": paragraphs[index] + "\n"}


def with_macros(paragraphs, rng):
    text = "\n\n".join(paragraphs)
    for letter, symbol in zip("ABCD", rng.sample(sorted(MEANINGS), 4), strict=True):
        text = f"\\newcommand\\sym{letter}{{{symbol}}}\n" + text.replace(f"${symbol}$", f"$\\sym{letter}$")
    return {"main.tex": text}


each_retyping = pytest.mark.parametrize(
    "retype", [rewrapped, with_crlf, with_comments, with_an_include, with_macros]
)
each_seed = pytest.mark.parametrize("seed", range(4))


@pytest.fixture
def annotate(bundled_model, tmp_path):
    def run(files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        return api.annotate(tmp_path / "main.tex", model=bundled_model)

    return run


@each_seed
@each_retyping
def test_retyping_changes_no_entry(annotate, retype, seed):
    def entries(files):
        return [(e.symbol, e.description, len(e.uses)) for e in api.glossary(annotate(files)).entries]

    rng = random.Random(seed)
    paragraphs = random_paragraphs(rng)
    expected = entries({"main.tex": "\n\n".join(paragraphs)})
    assert len(expected) == 4
    assert entries(retype(paragraphs, rng)) == expected


@each_seed
@each_retyping
def test_mentions_and_entries_lead_back_to_the_source(annotate, retype, seed, tmp_path):
    rng = random.Random(seed)
    files = retype(random_paragraphs(rng), rng)
    document = annotate(files)
    for paragraph in document.paragraphs:
        for entity in paragraph.entities:
            file, line, start, end = paragraph.locate(entity.start, entity.end)
            typed = re.sub("%.*", "", files[file][start:end])
            assert typed.split() == paragraph.spelling(entity.start, entity.end).split()
            assert files[file].count("\n", 0, start) + 1 == line
    for entry in api.glossary(document).entries:
        assert f"${entry.spellings[0]}$" in files[entry.file].split("\n")[entry.line - 1]
    assert api.read(*api.write_annotations(document, tmp_path)) == document
