import random

import pytest

from symlink_cli.latex.delimiters import find_formulas, formulas_touching
from symlink_cli.latex.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a $x$ b \(y\) c", [("x", False), ("y", False)]),
        (r"$3$$\times$$4$ and $$p$$", [("3", False), (r"\times", False), ("4", False), ("p", True)]),
        (r"costs \$3, \\[2pt] so \[ q \]", [(" q ", True)]),
        ("as in \\\n[ x \\ ] here", [(" x ", True)]),
        (r"\begin{align*} a \text{ if $b$} \end{align*}", [(r" a \text{ if $b$} ", True)]),
        ("a stray $ sign in the prose and $m$ after", [("m", False)]),
    ],
)
def test_formulas_are_found(text, expected):
    assert [(text[f.body_start : f.body_end], f.display) for f in find_formulas(text)] == expected


def test_sentences_end_outside_formulas_and_abbreviations():
    text = r"See Eq. \ref{a}, e.g. $x = 1. Y$. Then \[ y = 2. \] Next comes \[ z, \] Where it ends."
    assert [text[a:b] for a, b in split_sentences(text, find_formulas(text))] == [
        r"See Eq. \ref{a}, e.g. $x = 1. Y$.",
        r"Then \[ y = 2. \]",
        r"Next comes \[ z, \] Where it ends.",
    ]


def test_sentences_keep_every_character_and_every_formula_whole():
    rng = random.Random(0)
    parts = ["$", "$$", r"\[", r"\]", ". ", "Ab", "x", " ", "\\", r"\begin{align}", r"\end{align}"]
    for _ in range(300):
        text = "".join(rng.choices(parts, k=25))
        formulas = find_formulas(text)
        sentences = split_sentences(text, formulas)
        assert "".join(text[a:b] for a, b in sentences).replace(" ", "") == text.replace(" ", "")
        assert [f for a, b in sentences for f in formulas_touching(formulas, a, b)] == list(formulas)
