import pytest

from symlink_cli.latex.occurrences import symbols_in
from symlink_cli.latex.statements import statement_latex, statements_in


def playing(latex, role):
    return [latex[found.start : found.end] for found in symbols_in(latex) if found.role == role]


@pytest.mark.parametrize(
    ("latex", "free"),
    [
        (r"E = m c^2", ["E", "m", "c^2"]),
        (r"k_B T_\mathrm{eff}", ["k_B", r"T_\mathrm{eff}"]),
        (r"\sum_{k=1}^{N} k Y_k", ["N", "Y_k"]),
        (r"\int_0^L f(x) \, dx", ["L", "f"]),
        (r"\frac{d \hat{u}}{dt} = e^{-\beta U}", [r"\hat{u}", "t", "e^{-\\beta U}", r"\beta", "U"]),
        (r"v = 3\,\mathrm{m} \text{ if $a$ holds}", ["v", "a"]),
        (r"\{ x : x > a \}", ["a"]),
        (r"A^T Z_{N_v}", ["A^T", "Z_{N_v}", "N_v"]),
        (r"\SI{3}{m}", []),
    ],
)
def test_free_symbols(latex, free):
    assert playing(latex, "free") == free


def test_a_word_in_italics_and_an_increment_may_be_one_symbol():
    assert playing(r"LCOE \, \Delta t", "compound") == ["LCOE", r"\Delta t"]


def test_an_alignment_is_cut_into_statements():
    latex = r"a &= b \label{x} \\ &\quad + c, \qquad d = \begin{cases} 1, & y \\ 0 \end{cases} \,."
    assert [statement_latex(latex, statement) for statement in statements_in(latex)] == [
        r"a = b \quad + c",
        r"d = \begin{cases} 1, & y \\ 0 \end{cases}",
    ]


def test_the_columns_of_a_positioned_array_are_no_symbols():
    assert [found.symbol for found in symbols_in(r"\begin{array}[t]{rcl} x & = & y \end{array}")] == [
        "x",
        "y",
    ]
