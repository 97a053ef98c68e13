import json
from pathlib import Path

import pytest
from pybrat.parser import BratParser

pytestmark = pytest.mark.usefixtures("paper")


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_json_leads_back_to_each_file(command):
    paragraphs = json.loads(command("annotate").stdout)["paragraphs"]
    places = set()
    for paragraph in paragraphs:
        for entity in paragraph["entities"]:
            source = entity["source"]
            assert paragraph["text"][entity["start"] : entity["end"]] == entity["text"]
            assert Path(source["file"]).read_text()[source["start"] : source["end"]] == entity["text"]
            places.add((entity["text"], source["file"], source["line"]))
    assert {("m", "paper.tex", 5), ("temperature", "heat.tex", 2)} <= places


def test_brat_is_read_by_pybrat_and_by_symlink(command):
    command("annotate", "paper.tex", "-f", "brat", "-o", "labels")
    assert names_in("labels") == ["annotation.conf", "paper.ann", "paper.txt"]
    (example,) = BratParser().parse("labels")
    assert all(example.text[e.start : e.end] == e.mention for e in example.entities)
    assert ("Direct", "density", r"\rho") in {
        (r.type, r.arg1.mention, r.arg2.mention) for r in example.relations
    }
    assert "density" in command("glossary", "labels/paper.ann").stdout


def test_an_adapted_brat_configuration_is_kept(command):
    Path("annotation.conf").write_text("mine")
    command("annotate", "paper.tex", "-f", "brat", "-o", ".")
    assert Path("annotation.conf").read_text() == "mine"


def test_semeval_keeps_the_ids_and_texts_of_a_corpus(command):
    texts = {"b/7": "Let $m$ be\nthe mass . ", "a/1": "No  symbol ."}
    Path("test").mkdir()
    for index, (name, text) in enumerate(texts.items()):
        Path(f"test/{index}.json").write_text(json.dumps({name: {"text": text, "entity": "hidden"}}))
    records = json.loads(command("annotate", "test", "-f", "semeval").stdout)
    assert [(name, record["text"]) for name, record in records.items()] == list(texts.items())
    assert "Direct" in {relation["label"] for relation in records["b/7"]["relation"].values()}


def test_several_papers_share_standard_output(command):
    lines = command("annotate", "paper.tex", "heat.tex").stdout.splitlines()
    assert [json.loads(line)["name"] for line in lines] == ["paper", "heat"]
    records = json.loads(command("annotate", "heat.tex", "heat.tex", "-f", "semeval").stdout)
    assert {"heat/p1", "heat-2/p1"} <= records.keys()


def test_papers_of_one_name_get_a_file_each(command):
    Path("old").mkdir()
    Path("old/Paper.tex").write_text("Let $v$ be the velocity.")
    command("annotate", "paper.tex", "old/Paper.tex", "-o", "out")
    assert names_in("out") == ["Paper-2.json", "paper.json"]


def test_a_bad_paper_does_not_stop_the_others(command):
    result = command("annotate", "missing.tex", "heat.tex", "-f", "html", "-o", "out/", code=1)
    assert "missing.tex" in result.stderr
    assert "temperature" in Path("out/heat.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments",
    [["-f", "brat"], ["-o", "x.ann"], ["heat.tex", "-f", "html"], ["heat.tex", "-o", "both.json"]],
)
def test_several_files_need_a_folder(command, arguments):
    assert "name a folder" in command("annotate", "paper.tex", *arguments, code=2).stderr
