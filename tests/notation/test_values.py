from symlink_cli.document import Document, Paragraph
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.notation.entries import Entry, Use
from symlink_cli.notation.values import with_values


def value_of(text, kind="prose"):
    """Of `T`, which is defined where it first stands."""
    document = Document("a", (Paragraph("p", text, kind=kind, formulas=find_formulas(text)),))
    uses = tuple(Use(0, at, at + 1) for at, letter in enumerate(text) if letter == "T")
    fields = dict.fromkeys(("description", "section", "sentence", "file"), "")
    entry = Entry(symbol="T", spellings=(), confidence=1, line=1, definition=uses[0], uses=uses, **fields)
    (entry,) = with_values([entry], document)
    return entry.value, entry.unit


def test_a_value_at_the_definition_or_later():
    assert value_of(r"the temperature $T = 300$~K") == ("300", "K")
    assert value_of(r"the count $T = 12$.") == ("12", None)
    assert value_of(r"the period $T$ is \SI{2.5}{\milli\second}") == ("2.5", "ms")
    assert value_of(r"the speed $T$. We take $T = 3\times10^{8}\,\mathrm{m/s}$.") == ("3×10⁸", "m/s")


def test_a_row_of_a_table():
    assert value_of(r"Name & Symbol & Value & Unit \\ period & $T$ & 4.5 & s", "table") == ("4.5", "s")


def test_several_values_leave_only_their_unit():
    assert value_of(r"the temperature $T = 300$~K, later $T = 400$~K") == (None, "K")


def test_cases_and_arithmetic_are_no_values():
    assert value_of(r"the order $T$. For $T = 2$ it fails.") == (None, None)
    assert value_of(r"the period $T = 2\pi/\omega$, so $2T = 5$~s and $a/T = 3$~m") == (None, None)
