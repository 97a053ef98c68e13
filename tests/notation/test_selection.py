import pytest

from symlink_cli.errors import SymlinkError
from symlink_cli.notation.glossary import build_glossary
from symlink_cli.notation.selection import select


@pytest.fixture
def symbols(paper):
    glossary = build_glossary(
        paper(
            "\\newcommand{\\vel}{\\mathbf{v}}\\section{Model}\\subsection{Flow}\n"
            "The «1strain» $‹1\\epsilon›$, «2velocity» $‹2\\vel›$ and «3@.7 surface area» $‹3A›$.\n"
            "\\section{Results}\n"
            "The «1mass fraction» $‹1Y_k›$ and «2angle» $‹2\\alpha›$ give $Y_1 + Y_2 = A + q$."
        )
    )

    def selected(**options):
        found = select(glossary, **options)
        return " ".join(row.symbol for row in (*found.entries, *found.undescribed))

    return selected


def test_orders(symbols):
    assert symbols() == r"\epsilon \mathbf{v} A Y_k \alpha q"
    assert symbols(sort="frequency") == r"Y_k A \epsilon \mathbf{v} \alpha q"
    assert symbols(sort="alphabet") == r"A \mathbf{v} Y_k \alpha \epsilon q"


def test_an_unknown_order_is_refused(symbols):
    with pytest.raises(SymlinkError, match="first-use"):
        symbols(sort="size")


def test_filters(symbols):
    assert symbols(section="model") == r"\epsilon \mathbf{v} A"
    assert symbols(section="Flow", min_confidence=0.8) == r"\epsilon \mathbf{v}"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        (r"\bm v", r"\mathbf{v}"),
        (r"\vel", r"\mathbf{v}"),
        ("α", r"\alpha"),
        ("alpha", r"\alpha"),
        ("ε", r"\epsilon"),
        ("$Y_j$", "Y_k"),
        ("Y", "Y_k"),
        ("A(t)", "A"),
        ("q", "q"),
        ("Z", ""),
        ("", ""),
    ],
)
def test_look_up(symbols, query, found):
    assert symbols(symbol=query) == found
