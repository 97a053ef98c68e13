from symlink_cli.document import Paragraph
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.measurements.tables import table_measurements


def cells(text):
    found = table_measurements(Paragraph("t", text, kind="table", formulas=find_formulas(text)))
    return [
        (m.magnitude.value, m.unit, m.entity and m.entity.text, m.property and m.property.text) for m in found
    ]


def test_a_header_gives_its_unit_to_its_column():
    assert cells(r"Sample & Year & Mass (kg) & $v$ / \si{\m\per\s} \\ Steel & 2019 & 2000 & $1.5$") == [
        (2000, "kg", "Steel", "Mass"),
        (1.5, "m s⁻¹", "Steel", "v"),
    ]


def test_a_row_of_units():
    assert cells(r"Run & Time \\ & ms \\ A & 6") == [(6, "ms", "A", "Time")]


def test_a_column_of_units_serves_values_but_not_references():
    assert cells(r"Name & Value & Unit & Ref. \\ depth & 100 & m & 7") == [(100, "m", "Value", "depth")]


def test_a_row_label_gives_its_unit_to_the_rows_that_it_spans():
    assert [cell[:2] for cell in cells(r"$T$ (K) & ours & 900 \\ & theirs & 901")] == [(900, "K"), (901, "K")]


def test_no_unit_is_guessed():
    assert cells(r"Name & $f(s)$ & Mass ($10^3$ kg) & $m$ & N \\ a & 1 & 2 & 3 & 4") == []
    assert cells(r"Name & Error (\%) \\ a & 1 & 2") == []
