"""What the commands read, and how they write."""

import codecs
import gzip
import json
import os
import stat
from pathlib import Path

import pytest

from symlink_cli import api
from symlink_cli.limits import MAX_UNPACKED_BYTES

SOURCE = "Café, 20 °C.\n\nLet $m$ be the mass.\n"
SAVINGS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
}
each_saving = pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)


@each_saving
@pytest.mark.parametrize("name", ["a.tex", "a.txt", "a.json", "a.ann"])
def test_the_way_a_file_was_saved_changes_nothing(command, save, name):
    Path("a.tex").write_text(SOURCE, encoding="utf-8")
    command("annotate", "a.tex", "-o", "a.json")
    command("annotate", "a.tex", "-f", "brat", "-o", ".")
    expected = command("annotate", name, "-f", "semeval").stdout
    for file in Path().glob("a.*"):
        file.write_bytes(save(file.read_text(encoding="utf-8")))
    assert command("annotate", name, "-f", "semeval").stdout == expected
    assert "Café, 20 °C" in expected


@each_saving
def test_standard_input_takes_latex_and_json_however_saved(command, save):
    annotations = command("annotate", "-", input=save(SOURCE)).stdout
    assert command("annotate", "-", input=save(annotations)).stdout == annotations
    assert "Café" in annotations


def test_spaces_and_accents_in_paths(command):
    Path("ma thèse").mkdir()
    Path("ma thèse/main.tex").write_text(
        r"\documentclass{book}\begin{document}\input{été 1}\end{document}", "utf-8"
    )
    Path("ma thèse/été 1.tex").write_text(SOURCE, "utf-8")
    assert "été 1.tex:3" in command("glossary", "ma thèse").stdout
    command("annotate", "ma thèse", "-o", "résultats finaux/")
    assert "été 1.tex:3" in command("glossary", "résultats finaux/ma thèse.json").stdout


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tex", None, "cannot read a.tex: No such file"),
        ("a.json", None, "cannot read a.json: No such file"),
        ("a.ann", b"", "cannot read a.txt: No such file"),
        ("", None, "the path is empty"),
        ("a.tex", b"", "a.tex is empty"),
        ("a.pdf", b"%PDF-1.5", "a.pdf is a PDF"),
        ("a.tex", bytes(range(256)), "a.tex is binary"),
        ("a.gz", gzip.compress(b"Let $m$ be")[:11], "a.gz"),
        ("a.json", bytes(range(256)), "a.json is binary"),
        ("a.json", b'{"a": {"text": "b"},\n}', "a.json:2:1: not valid JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"[1]", "neither the JSON"),
        ("a.json", rb'{"a": {"text": "$m$ \ud835"}}', "a.json: a: the text has half of a Unicode"),
        ("a.json", b'{"schema_version": 1, "entries": []}', "a.json has no paragraphs"),
        ("a.json", b'{"schema_version": 2, "parts": []}', "written by a newer symlink"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(command, name, content, message):
    if content is not None:
        Path(name).write_bytes(content)
    result = command("glossary", name, code=1)
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ") and message in line
    assert result.stdout == ""


def test_labels_past_the_limit_are_refused_unparsed(command):
    with open("huge.json", "wb") as file:
        file.truncate(MAX_UNPACKED_BYTES + 1)
    assert "limit of 256 MB" in command("glossary", "huge.json", code=1).stderr


def test_annotations_in_a_folder_are_not_silently_replaced_by_the_model(command, paper):
    command("annotate", paper, "-o", "saved/")
    assert "paper.json" in command("glossary", "saved", code=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "glossary paper.tex -o paper.tex",
        "glossary . -o heat.tex",
        "glossary paper.tex -o link.tex",
        "glossary paper.json -o heat.tex",
        "glossary paper.ann -o paper.txt",
        "check paper.tex -o corpus/../heat.tex",
        "annotate paper.json -o .",
        "annotate paper.txt -f brat -o .",
        "annotate corpus -o corpus/paper.json",
        "eval --gold corpus -o corpus/paper.json",
    ],
)
def test_an_input_is_never_overwritten(command, paper, arguments):
    def contents():
        return {file: file.read_bytes() for file in Path().rglob("*.*")}

    for format, folder in (("json", "."), ("brat", "."), ("semeval", "corpus/")):
        command("annotate", paper, "-f", format, "-o", folder)
    Path("link.tex").symlink_to("paper.tex")
    before = contents()
    assert "is an input" in command(*arguments.split(), code=1).stderr
    assert contents() == before


def test_a_failed_write_leaves_the_old_file_and_no_other(command, paper, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("out.md").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "cannot write out.md: No space" in command("glossary", "-o", "out.md", code=1).stderr
    assert Path("out.md").read_text() == "old"
    assert sorted(os.listdir()) == ["heat.tex", "out.md", "paper.tex"]


def test_replacing_a_file_keeps_its_mode_and_its_links(command, paper):
    Path("real.json").touch(mode=0o600)
    Path("link.json").symlink_to("real.json")
    command("glossary", "-o", "link.json")
    assert json.loads(Path("real.json").read_text())["title"] == "Falling"
    assert stat.S_IMODE(Path("real.json").stat().st_mode) == 0o600


def test_the_name_in_annotations_cannot_lead_out_of_the_folder(tmp_path):
    (file,) = api.write_annotations(api.Document("../up", ()), tmp_path / "out")
    assert file.parent == tmp_path / "out"
