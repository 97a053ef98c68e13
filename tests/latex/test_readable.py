import pytest

from symlink_cli.latex.readable import plain_text, readable, readable_math, split_math


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\alpha_1^2 \le T_\mathrm{eff}", "α₁² ≤ T_eff"),
        (r"\hat{\mathbf{v}}_i", "𝐯\u0302ᵢ"),
        (r"\mathbb{R}^n \to \mathcal{L}", "ℝⁿ → ℒ"),
        (r"\widetilde{x}", "x\u0303"),
        (r"\|x\|_2", "‖x‖₂"),
        (r"\frac{a+b}{2}", "(a + b)/2"),
        (r"k_B T", "k_B T"),
        (r"e^{-\beta U}", "e^(−βU)"),
        (r"\sin x \text{ if } x > 0", "sin x if x > 0"),
        (r"f'(x, y)", "f′(x, y)"),
        (r"\Msun", "Msun"),
        (r"\nexists", "∄"),
    ],
)
def test_mathematics_becomes_unicode(latex, text):
    assert readable_math(latex) == text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\emph{mass} of the $i$th body~\citep[p.~3]{newton}", "mass of the $i$th body"),
        (r"Schr\"odinger--Poincar\'{e} ``form''", "Schrödinger–Poincaré “form”"),
        (r"cost in \$ per 5\% of \(x\)", r"cost in \$ per 5% of $x$"),
        (r"see \eqref{eq:a}", "see (eq:a)"),
        (r"is \begin{equation} a = b \label{x} \end{equation} here", "is $a = b$ here"),
        (r"\[ a \text{ if $b$} \]", r"$a \text{ if \(b\)}$"),
    ],
)
def test_prose_becomes_unicode_and_keeps_its_mathematics(latex, text):
    assert plain_text(latex) == text


def test_a_description_splits_at_its_mathematics():
    description = r"price in \$ of good $\alpha_i$"
    assert split_math(description) == [("price in $ of good ", False), (r"\alpha_i", True)]
    assert readable(description) == "price in $ of good αᵢ"
