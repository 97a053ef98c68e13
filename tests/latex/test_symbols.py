import random

import pytest

from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.readable import plain_text, readable, readable_math
from symlink_cli.latex.symbols import base_letter, canonical, family, without_indices, without_power

PIECES = [
    *"xyT12_^{}{}()[]|',=+ $&β²ℝ",
    *[
        r"\hat",
        r"\mathbf",
        r"\text",
        r"\rm",
        r"\frac",
        r"\sqrt",
        r"\left(",
        r"\right)",
        r"\alpha",
        r"\sum",
        r"\\",
        r"\foo",
        r"\|",
        r"\SI",
        r"\begin{x}",
        r"\'",
    ],
]


@pytest.mark.parametrize(
    "spellings",
    [
        ["x_{i}", "x_i", "x _ {i}", "{x}_i", "{x_i}"],
        [r"\mathbf{v}", r"\bm v", r"\boldsymbol{v}", r"{\bf v}", "𝐯"],
        [r"\beta", "β", r"\upbeta"],
        ["x_{i}^{2}", "x^2_i", "{x_i}^2", "x_i²"],
        ["T_{eff}", r"T_\mathrm{eff}", r"T_{\rm eff}", r"T_\text{eff}", r"T_{\mbox{\scriptsize eff}}"],
        [r"\hat{\mathbf{v}}_{i}", r"\mathbf{\hat{v}}_i", r"\widehat{\bm{v}_i}", r"\bm{\hat v_i}"],
        ["q'_{u}", r"q_u^\prime", "q_u'"],
        ["f(x)", r"f\left( x \right)", r"f\!\bigl(x\bigr)"],
        [r"\mathrm{Re}", r"\text{Re}", r"\operatorname{Re}", r"{\rm Re}"],
        [r"\Delta t", r"\Delta{t}", "Δt", r"\Delta\,t"],
        [r"\mathbb{R}", "ℝ", r"\mathbb R"],
        [r"\|x\|_{2}", r"\lVert x \rVert_2", r"\left\| x \right\|_2"],
    ],
)
def test_spellings_of_one_symbol_share_the_first_as_canonical_form(spellings):
    assert {canonical(spelling) for spelling in spellings} == {spellings[0]}


def test_different_symbols_stay_apart():
    symbols = [
        "R",
        "r",
        r"\mathcal{R}",
        r"\mathbf{R}",
        r"\vec R",
        "R^*",
        "R'",
        "R_k",
        "R^k",
        "R_{12}",
        "R_12",
    ]
    assert len({canonical(symbol) for symbol in symbols}) == len(symbols)


def test_running_indices_make_a_family_and_labels_do_not():
    assert len({family(canonical(symbol)) for symbol in ["Y_i", "Y_k", "Y_1", "Y_{i+1}", "Y_{i,j}"]}) == 1
    assert [family(symbol) for symbol in ["c_{p}", "T_{min}", "T^{*}"]] == ["c_{p}", "T_{min}", "T^{*}"]
    assert without_indices("k_{f,i}^{(n)}") == "k_{f}"


def test_powers_and_decorations_come_off():
    assert [without_power(symbol) for symbol in ["x_{i}^{2}", "A^{-1}", "A^{T}"]] == ["x_{i}", "A", "A"]
    assert base_letter(r"\hat{\mathbf{x}}'_{i}") == "x"


def test_nodes_know_their_place():
    latex = r"\hat{x}_i = f\left(y\right) \label{eq:a}"
    assert [latex[node.start : node.end] for node in parse_formula(latex)] == [
        r"\hat{x}_i",
        "=",
        "f",
        r"\left(y\right)",
    ]


@pytest.mark.parametrize("opening", ["{", "(", "x_{", r"\hat", r"\frac{", r"\mathbf{(", "({"])
def test_deep_nesting_does_not_overflow_the_stack(opening):
    latex = opening * 1500 + "7" + ")}" * 1500
    assert "7" in canonical(latex)
    assert ")" in readable_math(latex)


def test_any_text_parses_with_nodes_in_order():
    generator = random.Random(0)
    for _ in range(1500):
        latex = " ".join(generator.choices(PIECES, k=generator.randint(0, 12)))
        edges = [edge for node in parse_formula(latex) for edge in (node.start, node.end)]
        assert edges == sorted(edges)
        assert all(0 <= edge <= len(latex) for edge in edges)
        assert "\n" not in canonical(latex) + readable_math(latex) + readable(plain_text(latex))
