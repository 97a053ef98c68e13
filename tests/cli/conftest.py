import pytest

PAPER = r"""\documentclass{article}
\title{Falling}
\begin{document}
\section{Model}
Let $m$ be the mass.

Let $\rho$ be the density.

\input{heat}
\end{document}
"""
HEAT = r"""\section{Heat}
Let $T$ be the temperature.

It follows that
\[ T \le \rho \, \Xi + m \Xi^2 + T \Xi . \]
"""


@pytest.fixture
def paper(tmp_path):
    """`paper.tex`, which includes `heat.tex`, describes three symbols and leaves one undescribed."""
    (tmp_path / "heat.tex").write_text(HEAT)
    (tmp_path / "paper.tex").write_text(PAPER)
    return tmp_path / "paper.tex"
