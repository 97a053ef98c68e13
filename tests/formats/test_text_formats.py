"""Whatever a paper puts in a cell stays text."""

import csv
import io
import json
import re

import pytest
from markdown_it import MarkdownIt

from symlink_cli import api
from symlink_cli.formats.tables import csv_table, text_table


def glossary_of(symbol="x", description="position", **fields):
    defaults = {
        "spellings": (symbol,),
        "confidence": 1,
        "file": "a.tex",
        "line": 3,
        "section": "",
        "sentence": "",
    }
    return api.Glossary(entries=(api.Entry(symbol=symbol, description=description, **defaults | fields),))


def rendered_cells(glossary):
    html = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(api.render_glossary(glossary, "md"))
    )
    return re.findall("<td>(.*)</td>", html)


@pytest.mark.parametrize(
    ("symbol", "cell"),
    [
        ("|S|", r"$\vert S\vert$"),
        (r"\|x\|", r"$\Vert x\Vert$"),
        ("p(y|x)", r"$p(y\vert x)$"),
        ("x_i", "$x_i$"),
        (r"\hat{x}_i^*", r"$<code>\hat{x}_i^*</code>$"),
        (r"\{a\}", r"$<code>\{a\}</code>$"),
        ("a<b>c", "$<code>a&lt;b&gt;c</code>$"),
    ],
)
def test_markdown_keeps_a_symbol_whole_and_in_its_cell(symbol, cell):
    assert rendered_cells(glossary_of(symbol)) == [cell, "position", "0", "a.tex:3"]


def test_markdown_in_a_description_or_file_name_is_not_markup():
    text = "a | *b* _c_ `d` ~~e~~ [f](g) ![h](i) \\"
    assert rendered_cells(glossary_of(description=text, file="__a|b__.tex"))[1::2] == [text, "__a|b__.tex:3"]
    assert rendered_cells(glossary_of(description="<b>&amp;"))[1] == "&lt;b&gt;&amp;amp;"


def test_mathematics_that_touches_a_word_is_fenced_for_github():
    assert "the $`i`$th row of $A$" in api.render_glossary(
        glossary_of(description="the $i$th row of $A$"), "md"
    )


@pytest.mark.parametrize("cell", ["=1+1", "+x", "-x", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"])
def test_a_csv_cell_is_never_a_formula(cell):
    (row,) = csv.DictReader(io.StringIO(api.render_glossary(glossary_of(cell, cell, section=cell), "csv")))
    assert {row[column][0] for column in ("symbol", "description", "section")} == {"'"}


def test_csv_leaves_numbers_and_quotes_what_needs_it():
    assert csv_table(["a", "b", "c"], [[-1.5, 'x, "y"', None]]) == 'a,b,c\n-1.5,"x, ""y""",\n'


def test_value_and_unit_have_columns_only_where_there_is_one():
    assert "Unit" not in api.render_glossary(glossary_of())
    assert rendered_cells(glossary_of(value="9.8", unit="m"))[2:4] == ["9.8", "m"]


ESCAPES = "a\x1b[2J\x9b\x07\u202e\u2028\nb"


@pytest.mark.parametrize("format", ["table", "md", "json", "csv"])
def test_terminal_escapes_in_a_glossary_stay_text(format):
    text = api.render_glossary(glossary_of(ESCAPES, ESCAPES, file=ESCAPES), format)
    assert text.replace("\n", "").isprintable()
    assert format != "json" or json.loads(text)["entries"][0]["description"] == ESCAPES


def test_a_finding_is_one_line_and_one_workflow_command():
    finding = api.Finding(rule="undefined", symbol="x", file="a,b:c.tex", line=2, message="5%\n::error::\x1b")
    assert api.render_findings([finding]) == "a,b:c.tex:2: undefined 5% ::error::\ufffd\n"
    assert api.render_findings([finding], "github") == (
        "::warning file=a%2Cb%3Ac.tex,line=2,title=undefined::5%25 ::error::\ufffd\n"
    )


def test_columns_line_up_by_what_the_terminal_shows():
    table = text_table(["Symbol", "n"], [["x\u0302", "1"], ["質量", "10"]], right=[1])
    assert table.splitlines()[2:] == ["x\u0302        1", "質量    10"]


def test_a_narrow_terminal_wraps_descriptions_and_loses_nothing():
    table = api.render_glossary(glossary_of(description="word " * 30), width=60)
    assert max(map(len, table.splitlines())) <= 60
    assert table.count("word") == 30
