import json
import re
from pathlib import Path

import pytest

from symlink_cli import api
from symlink_cli.latex.symbols import canonical
from symlink_cli.sources import read_paper

CASES = sorted((Path(__file__).parents[1] / "reader-cases").glob("*/expect.json"))
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.parent.name)


@each_case
def test_each_symbol_is_read_beside_its_description(case):
    expected = json.loads(case.read_text())
    document = read_paper(case.parent / expected["input"])
    found = {
        (canonical(paragraph.text[formula.body_start : formula.body_end]), *source[:2]): paragraph.text
        for paragraph in document.paragraphs
        for formula in paragraph.formulas
        if (source := paragraph.locate(formula.body_start, formula.body_end))
    }
    for entry in expected["present"]:
        text = found[canonical(entry["symbol"]), entry["file"], entry["line"]]
        assert entry["description_contains"] in text
        assert not re.search(r"\\(?:documentclass|usepackage|input|newcommand|def|iffalse)\b", text)
    assert {symbol for symbol, *_ in found}.isdisjoint(map(canonical, expected["absent"]))
    assert document.warnings == ()


@each_case
def test_each_symbol_reaches_the_glossary(case):
    expected = json.loads(case.read_text())
    entries = api.glossary(case.parent / expected["input"]).entries
    found = {(canonical(entry.symbol), entry.file, entry.line): entry.description for entry in entries}
    for entry in expected["present"]:
        assert (
            entry["description_contains"] in found[canonical(entry["symbol"]), entry["file"], entry["line"]]
        )
    assert {symbol for symbol, *_ in found}.isdisjoint(map(canonical, expected["absent"]))
