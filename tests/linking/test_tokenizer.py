import pytest

from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.linking.tokenizer import mend_edges, symbol_tokens


def tokens(text):
    return symbol_tokens(text, find_formulas(text), 0, len(text))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("$x_{i}$", "$x_i$"),
        (r"$\bm v$", r"\(\mathbf{v}\)"),
        ("$β$", r"$\beta$"),
        ("frozen - density $x$ ,", "frozen-density~$x$,"),
        (r"the \emph{mass} \cite[p.~3]{key}", "the mass"),
        (r"$f\left( x \right)$", "$f(x)$"),
    ],
)
def test_spellings_give_the_same_tokens(one, other):
    assert [token[2:] for token in tokens(one)] == [token[2:] for token in tokens(other)]


def test_text_is_cut_at_capitals_digits_and_signs():
    assert [token.word for token in tokens("maxFlow2 of $nkT_{eff}$")] == [
        *("max", "Flow", "2", "of"),
        *("n", "k", "T", "eff"),
    ]


@pytest.mark.parametrize(
    "symbol", [r"\hat{\mathbf{v}}_{i}", r"T_\mathrm{eff}", r"{\bf x}_i", "x_{a_{b}}", "f(x)"]
)
def test_a_span_of_tokens_widens_to_the_whole_symbol(symbol):
    text = f"${symbol}$"
    found = tokens(text)
    start, end = mend_edges(text, find_formulas(text), found[0].start, found[-1].end)
    assert text[start:end] == symbol


def test_a_description_keeps_its_formula_whole():
    text = "mass of $A_{i}$ here"
    start, end = mend_edges(text, find_formulas(text), 0, tokens(text)[-2].end)
    assert text[start:end] == "mass of $A_{i}$"
