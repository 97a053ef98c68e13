import csv
import io
import json
import re

import pytest
from click.testing import CliRunner
from pybrat.parser import BratParser

from symlink_cli.cli import symlink
from symlink_cli.formats.measeval import read_measeval

PAPER = r"""\documentclass{article}
\newcommand{\kms}{km\,s$^{-1}$}
\begin{document}
In 2019 we built the rig of Fig.~3.
The steel rod has a length of \SI{2.5}{\centi\metre}.

The jet reaches a speed of $30 \pm 2$~\kms.
\begin{tabular}{ll} Sample & Mass (g) \\ Brass & 12 \end{tabular}
\end{document}
"""
NOTES = "The film has a\r\nthickness of about   70\r\nnm.\r\n\r\nWe tested three samples.\r\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paper.tex").write_text(PAPER)
    (tmp_path / "notes.txt").write_bytes(NOTES.encode())


def run(*arguments, code=0):
    result = CliRunner().invoke(symlink, arguments)
    assert result.exit_code == code, result.output
    return result


def test_json_has_values_units_context_and_places():
    rod, jet, brass = json.loads(run("measure", "paper.tex", "-f", "json").stdout)["measurements"]
    assert (rod["value"], rod["unit"], rod["si"]["value"], rod["si"]["unit"]) == (2.5, "cm", 0.025, "m")
    assert (rod["entity"]["text"], rod["property"]["text"], rod["line"]) == ("steel rod", "length", 5)
    source = rod["quantity"]["source"]
    assert PAPER[source["start"] : source["end"]] == r"\SI{2.5}{\centi\metre}"
    assert (jet["value"], jet["uncertainty"], jet["unit"]) == (30, 2, "km s⁻¹")
    assert (brass["value"], brass["unit"], brass["entity"]["text"]) == (12, "g", "Brass")


def test_table_and_csv():
    assert re.search(r"2\.5 cm +cm .*steel rod: length .*paper\.tex:5", run("measure", "paper.tex").stdout)
    rows = list(csv.DictReader(io.StringIO(run("measure", "paper.tex", "notes.txt", "-f", "csv").stdout)))
    assert [(row["paper"], row["si_value"]) for row in rows[2:4]] == [("paper", "0.012"), ("notes", "7e-08")]


def test_measeval_offsets_count_in_the_text_file(tmp_path):
    run("measure", "notes.txt", "paper.tex", "-f", "measeval", "-o", ".")
    notes, paper = read_measeval(tmp_path)
    assert NOTES[slice(*notes.rows[0].phrase[:2])] == "about   70\r\nnm"
    for rows in (notes.rows, paper.rows):
        assert len({row.id for row in rows}) == len(rows) > 3
        assert all(re.fullmatch(r"T?\d*-?\d+", row.id) for row in rows)


def test_brat_is_read_by_another_reader(tmp_path):
    run("measure", "paper.tex", "-f", "brat", "-o", "labels")
    (example,) = BratParser().parse(tmp_path / "labels")
    assert all(example.text[e.start : e.end] == e.mention for e in example.entities)
    assert ("HasProperty", "steel rod", "length") in {
        (r.type, r.arg1.mention, r.arg2.mention) for r in example.relations
    }


def test_a_bad_input_does_not_stop_the_others():
    result = run("measure", "missing.tex", "notes.txt", code=1)
    assert "missing.tex" in result.stderr
    assert "70 nm" in result.stdout


def test_refusals():
    assert "--output" in run("measure", "notes.txt", "-f", "measeval", code=2).stderr
    assert "is an input" in run("measure", "notes.txt", "-f", "brat", "-o", ".", code=1).stderr
    assert "does not find measurements" in run("measure", "notes.txt", "--model", "joint", code=1).stderr


def test_eval_tells_measurements_by_the_gold_files():
    run("measure", "notes.txt", "-f", "measeval", "-o", ".")
    scores = json.loads(run("eval", "--gold", ".", "--pred", "notes.tsv", "-f", "json").stdout)
    assert scores["overall"]["overlap_f1"] == scores["by_class"]["Unit"]["exact_match"] == 1
    assert re.search(r"Quantity +1\.0000", run("eval", "--gold", ".").stdout)
    assert "for symbols" in run("eval", "--gold", ".", "--analyses", code=1).stderr


def test_the_html_page_marks_quantities():
    assert "2.5 cm — steel rod: length" in run("annotate", "paper.tex", "-f", "html").stdout
