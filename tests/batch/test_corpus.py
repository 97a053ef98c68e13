import gzip
import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from symlink_cli import api
from symlink_cli.batch.crew import Caps
from symlink_cli.batch.inputs import Inputs
from symlink_cli.batch.running import run_with_shared_models
from symlink_cli.batch.settings import PinnedModel, Settings
from symlink_cli.errors import SymlinkError
from symlink_cli.linking.joint import JointLinker
from symlink_cli.runtime.folders import BUNDLED, CONFIG

ROD = "Let $L$ be the length of the rod. The rod has a mass of 2 kg."


def test_every_paper_gets_one_record_whatever_is_wrong_with_it(files, command):
    bulk = {
        "0001/astro-ph0001001.gz": files.gz(),
        "0001/0704.0001.gz": gzip.compress(files.tar({"ms.tex": files.tex(ROD)})),
        "0001/0704.0002.pdf": b"%PDF-1.4",
        "0001/0704.0003.gz": files.gz()[:-9],
        "0001/0704.0004.gz": bytes(range(256)),
    }
    files.write(
        {
            "in/arXiv_src_0001_001.tar": files.tar(bulk),
            "in/ball/main.tex": files.tex(r"Let $m$ be the mass. \input{../../private}"),
            "in/empty.tex": b"",
            "private.tex": b"Let $k$ be the key.",
        }
    )
    report = command("corpus", "in", "-o", "out", "--workers", 1).stdout
    assert files.statuses() == {
        "astro-ph/0001001": "ok",
        "0704.0001": "ok",
        "0704.0002": "no LaTeX",
        "0704.0003": "damaged archive",
        "0704.0004": "damaged archive",
        "ball": "ok",
        "empty": "empty",
    }
    assert "7 papers in out: 3 ok, 1 skipped, 3 failed" in report
    assert ["failed", "damaged", "archive", "2"] in [line.split()[:4] for line in report.splitlines()]
    ball = files.records()["ball"]
    assert [entry["symbol"] for entry in ball["entries"]] == ["m"]
    assert "outside the paper's folder" in ball["warnings"][0]

    assert "0 done now" in command("corpus", "in", "-o", "out").stdout
    files.write({"in/empty.tex": files.tex(ROD)})
    assert "3 done now" in command("corpus", "in", "-o", "out", "--workers", 1, "--retry-failed").stdout
    assert len(files.records()) == 7
    assert (
        files.records()["empty"]["entries"]
        == json.loads(command("glossary", "in/empty.tex", "-f", "json").stdout)["entries"]
    )

    shutil.copytree(BUNDLED / "joint", "other")
    with Path("other", CONFIG).open("a") as config:
        config.write("\n")
    for option in (["--annotations"], ["--format", "parquet"], ["--votes", 1], ["--model", "other"]):
        assert f"{option[0]} was" in command("corpus", "in", "-o", "out", *option, code=1).stderr


def test_parquet_holds_glossaries_annotations_and_measurements(files, bundled_model, capsys):
    files.write({"rod.tex": files.tex(ROD), "scan.pdf": b"%PDF-1.4"})
    options = {"format": "parquet", "annotations": True, "measurements": True, "device": "cpu"}
    summary = api.corpus(["rod.tex", "scan.pdf"], "out", workers=1, progress=True, **options)
    assert summary.statuses == {"ok": 1, "skipped": 1}
    assert "papers/s" in capsys.readouterr().err
    rod, scan = pq.read_table("out/part-00000.parquet").to_pylist()
    document = api.annotate("rod.tex", model=bundled_model)
    glossary = json.loads(api.render_glossary(api.glossary(document), "json"))
    assert rod["entries"]
    assert {name: rod[name] for name in glossary} == glossary
    assert json.loads(rod["annotations"]) == json.loads(api.render_annotations(document, "json"))
    assert [found["si"]["value"] for found in json.loads(rod["measurements"])] == [2]
    assert (scan["entries"], scan["annotations"]) == ([], None)


def test_one_model_links_many_papers_at_once_as_for_a_gpu(files, bundled_model, monkeypatch):
    files.write({"in/a.tex": files.tex(), "in/b.tex": files.tex(ROD), "in/c.tex": files.tex("Poison $x$.")})
    files.write({"in/d.tex": b""})
    calls, link = [], JointLinker.link

    def fragile_link(self, paragraphs):
        calls.append(len(paragraphs))
        if any("Poison" in paragraph.text for paragraph in paragraphs):
            raise MemoryError
        return link(self, paragraphs)

    def run(*paths):
        settings = Settings(model=PinnedModel.of("joint"))
        records = run_with_shared_models(Inputs(paths, Path("out")), settings, Caps(300, 2048), 1)
        return {record.outcome.id: json.loads(record.line) for record in records}

    monkeypatch.setattr(JointLinker, "link", fragile_link)
    together = run("in/a.tex", "in/b.tex")
    assert calls == [2]
    for name, record in together.items():
        alone = api.render_glossary(api.glossary(f"in/{name}.tex", model=bundled_model), "json")
        assert record["entries"] == json.loads(alone)["entries"]
    causes = {name: record["cause"] for name, record in run("in").items()}
    assert causes == {"a": None, "b": None, "c": "memory", "d": "empty"}


def test_a_wrong_setting_stops_the_run_and_fails_no_paper(files):
    files.papers("a")
    with pytest.raises(SymlinkError, match="votes"):
        api.corpus("papers", "out", votes=99, workers=1)
    assert files.records() == {}


def test_a_folder_without_papers_is_an_error(files, command):
    Path("papers").mkdir()
    assert "found no papers" in command("corpus", "papers", "-o", "out", code=1).stderr
    assert not Path("out").exists()
