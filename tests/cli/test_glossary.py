import csv
import io
import json
from pathlib import Path

import pytest

from symlink_cli.formats.names import GLOSSARY_FORMATS

pytestmark = pytest.mark.usefixtures("paper")


def entries(result):
    return [(entry["symbol"], entry["description"]) for entry in json.loads(result.stdout)["entries"]]


def test_the_table_shows_symbols_in_unicode(command):
    result = command("glossary", "paper.tex")
    assert result.stdout == (
        "Symbol  Description  Uses  Defined at\n"
        "------  -----------  ----  -----------\n"
        "m       mass            2  paper.tex:5\n"
        "ρ       density         2  paper.tex:7\n"
        "T       temperature     3  heat.tex:2\n"
        "\n"
        "Undescribed (1): Ξ\n"
    )
    assert result.stderr == ""


def test_markdown_and_csv(command):
    assert r"| $\rho$ | density | 2 | paper.tex:7 |" in command("glossary", "-f", "md").stdout
    *_, last = csv.DictReader(io.StringIO(command("glossary", "-f", "csv").stdout))
    assert (last["symbol"], last["file"], last["line"], last["section"]) == ("T", "heat.tex", "2", "Heat")


@pytest.mark.parametrize(
    ("options", "symbols"),
    [
        ([], ["m", r"\rho", "T"]),
        (["--sort", "alphabet"], ["m", "T", r"\rho"]),
        (["--sort", "frequency"], ["T", "m", r"\rho"]),
        (["--section", "heat"], ["T"]),
        (["--symbol", "ρ"], [r"\rho"]),
        (["--min-confidence", "0", "--votes", "1", "--device", "cpu"], ["m", r"\rho", "T"]),
    ],
)
def test_options_order_and_narrow_the_entries(command, options, symbols):
    assert [symbol for symbol, _ in entries(command("glossary", "-f", "json", *options))] == symbols


@pytest.mark.parametrize("format", ["md", "json", "csv", "html", "latex"])
def test_the_suffix_of_the_output_chooses_the_format(command, format):
    output = Path("new folder", "out" + GLOSSARY_FORMATS[format])
    assert command("glossary", "paper.tex", "-o", output).stdout == ""
    assert output.read_bytes() == command("glossary", "paper.tex", "-f", format, "-o", "-").stdout_bytes


@pytest.mark.parametrize("format", GLOSSARY_FORMATS)
def test_annotations_give_the_same_glossary_without_the_source(command, paper, format):
    expected = command("glossary", paper, "-f", format).stdout
    command("annotate", paper, "-o", "saved/paper.json")
    paper.unlink()
    assert command("glossary", "saved/paper.json", "-f", format).stdout == expected


def test_a_correction_of_the_annotations_reaches_the_glossary(command):
    record = json.loads(command("annotate", "paper.tex").stdout)
    _heading, mass, *_, last = record["paragraphs"]
    mass["relations"] = []
    last["text"] = r"We write $\Xi$ for the fudge factor."
    last["entities"] = [
        {"id": "a", "label": "SYMBOL", "start": 10, "end": 13},
        {"id": "b", "label": "PRIMARY", "start": 23, "end": 35},
    ]
    last["relations"] = [{"id": "r", "label": "Direct", "arg0": "b", "arg1": "a"}]
    del last["formulas"], last["source_map"]
    found = entries(command("glossary", "-", "-f", "json", input=json.dumps(record)))
    assert found == [(r"\rho", "density"), ("T", "temperature"), (r"\Xi", "fudge factor")]


def test_a_model_is_not_run_over_annotations(command):
    command("annotate", "paper.tex", "-o", "paper.json")
    assert "annotated already" in command("glossary", "paper.json", "--model", "missing").stderr


@pytest.mark.parametrize("format", GLOSSARY_FORMATS)
def test_a_paper_without_symbols_is_no_error(command, format):
    result = command("glossary", "-", "-f", format, input="Only words.")
    assert result.stderr == "warning: found no symbol with a description\n"
    assert format != "json" or entries(result) == []


def test_what_is_readable_is_reported_beside_a_warning(command):
    Path("heat.tex").unlink()
    result = command("glossary", "paper.tex")
    assert "density" in result.stdout
    assert result.stderr.startswith("warning: paper.tex:9")
    assert command("glossary", "paper.tex", "--quiet").stderr == ""


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--symbol", "Q"], 1, "found no symbol Q"),
        (["--model", "missing"], 1, "no model missing"),
        (["--votes", "999"], 1, "votes"),
        (["--format", "pdf"], 2, "--format"),
        (["--min-confidence", "2"], 2, "--min-confidence"),
    ],
)
def test_bad_options_are_named(command, options, code, message):
    assert message in command("glossary", "paper.tex", *options, code=code).stderr
