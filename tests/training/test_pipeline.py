import json
import shutil

import huggingface_hub
import pytest
from click.testing import CliRunner

from symlink_cli import api
from symlink_cli.cli import symlink
from symlink_cli.document import Entity, Paragraph, Relation
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.labels import read_labelled
from symlink_cli.linking.loading import load_linker
from symlink_cli.training.re import pair_labels

QUICK = {"learning_rate": 1e-2, "accumulation": 1, "dropout": 0.0, "device": "cpu"}


def run(*arguments):
    result = CliRunner().invoke(symlink, [str(argument) for argument in arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def config(folder):
    return json.loads((folder / "symlink.json").read_text())


@pytest.fixture(scope="module")
def model(scibert_layout, definitions, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    shared = ["--train", definitions, "-o", folder, "--encoder", scibert_layout, "--device", "cpu"]
    shared += ["--learning-rate", 0.01, "--accumulation", 1, "--dropout", 0, "--batch-size", 16]
    run("train", "ner", *shared, "--max-steps", 150)
    run("train", "re", *shared, "--max-steps", 60, "--seeds", 2, "--regularizer", "r3f")
    return folder


def test_the_two_recipes_make_one_model_that_fits_its_labels(model, definitions):
    scores = json.loads(run("eval", "--gold", definitions, "--model", model, "--format", "json"))
    assert scores["relations"]["exact"]["f1"] > 0.9
    assert {file.suffix for file in model.rglob("*.*")} == {".json", ".jsonl", ".safetensors"}


def test_each_seed_is_a_voter(model):
    assert (model / "re/seed-0.safetensors").read_bytes() != (model / "re/seed-1.safetensors").read_bytes()
    with pytest.raises(SymlinkError, match="--votes must be from 1 to 2"):
        load_linker(model, votes=3)


def test_annotate_correct_in_brat_fine_tune_and_evaluate(model, tmp_path):
    paper, brat, tuned = tmp_path / "paper.tex", tmp_path / "brat", tmp_path / "tuned"
    paper.write_text("Let $a$ be the mass and $b$ the speed. Then $a$ grows.")
    run("annotate", paper, "--model", model, "--format", "brat", "-o", brat)
    (labels,) = brat.glob("*.ann")
    labels.write_text(labels.read_text().replace("Direct", "Count"))
    assert api.evaluate(brat, model=model).relations.by_label["Count"].f1 == 0

    api.train("re", train=brat, init=model, output=tuned, max_steps=30, **QUICK)
    assert api.evaluate(brat, model=tuned).relations.by_label["Count"].f1 == 1


def test_fine_tuning_keeps_the_settings_that_are_not_given(model, definitions, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    options = {"train": definitions, "max_steps": 1, **QUICK}
    api.train("ner", init=model, output=first, symbol_tokenizer=False, **options)
    api.train("ner", init=first, output=second, max_pieces=64, **options)
    assert config(second / "ner")["settings"] == {"reading": "plain", "max_pieces": 64, "threshold": None}
    assert load_linker(second).n_voters == 2


def test_adapters_are_stored_without_their_encoder(scibert_layout, definitions, tmp_path):
    options = {"train": definitions, "output": tmp_path, "max_steps": 2, "compact": True, **QUICK}
    api.train("ner", encoder=scibert_layout, lora_rank=2, **options)
    with pytest.raises(SymlinkError, match="run `symlink train re`"):
        load_linker(tmp_path)
    api.train("re", init=tmp_path, **options)
    assert config(tmp_path / "re")["encoder"] == {"base": str(scibert_layout), "rank": 2}
    assert b"word_embeddings" not in (tmp_path / "re/seed-0.safetensors").read_bytes()
    assert len(load_linker(tmp_path).link(read_labelled(definitions))) == 24


def test_a_hub_id_is_downloaded_without_pickles(model, monkeypatch, tmp_path):
    def download(name, allow_patterns):
        assert name == "someone/pipeline"
        files = [file.relative_to(model).as_posix() for file in model.rglob("*.*")]
        for file in huggingface_hub.utils.filter_repo_objects(files, allow_patterns=allow_patterns):
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(model / file, tmp_path / file)
        assert not list(huggingface_hub.utils.filter_repo_objects(["a.bin"], allow_patterns=allow_patterns))
        return tmp_path

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert load_linker("someone/pipeline").n_voters == 2


def test_an_encoder_that_cannot_be_downloaded_names_the_option(definitions, monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(SymlinkError, match=r"(?s)nobody/nothing.*--encoder"):
        api.train("ner", train=definitions, output=tmp_path, encoder="nobody/nothing")


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("ner", {"max_pieces": 1024}, "--max-pieces 512 or less"),
        ("ner", {"compact": True, "symbol_tokenizer": False}, "leave out --no-symbol-tokenizer"),
        ("re", {"regularizer": "mixup"}, "none, rdrop, r3f"),
        ("re", {"max_distance": 0}, "no relation between two entities"),
    ],
)
def test_options_that_cannot_work_are_refused(scibert_layout, definitions, tmp_path, kind, options, message):
    with pytest.raises(SymlinkError, match=message):
        api.train(kind, train=definitions, output=tmp_path, encoder=scibert_layout, **options)


def test_another_kind_of_model_is_not_overwritten(definitions, tmp_path):
    (tmp_path / "symlink.json").write_text('{"kind": "joint", "format_version": 1}')
    with pytest.raises(SymlinkError, match="holds a joint model"):
        api.train("re", train=definitions, output=tmp_path)
    with pytest.raises(SymlinkError, match="use `train joint`"):
        api.train("ner", train=definitions, output=tmp_path / "new", init=tmp_path)


def test_a_bad_label_is_named_before_the_encoder_loads(definitions, tmp_path):
    records = json.loads(definitions.read_text())
    records["p3"]["relation"]["R1"]["arg0"] = "T9"
    (tmp_path / "bad.json").write_text(json.dumps(records))
    with pytest.raises(SymlinkError, match=r"bad\.json.*p3.*R1"):
        api.train("re", train=tmp_path / "bad.json", output=tmp_path / "model", encoder=tmp_path)


@pytest.mark.parametrize("name", ["ner/weights.safetensors", "re/seed-1.safetensors", "re/symlink.json"])
def test_a_damaged_file_is_named(model, tmp_path, name):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes()[:50])
    with pytest.raises(SymlinkError, match=f"{name} is damaged"):
        load_linker(copy)


def test_a_cluster_of_repeats_is_learned_as_a_chain():
    entities = tuple(Entity(name, "SYMBOL", 2 * at, 2 * at + 1) for at, name in enumerate("abcd"))
    star = tuple(Relation(f"R{name}", "Corefer-Symbol", name, "c") for name in "dab")
    labels = pair_labels(Paragraph("p", "x x x x", entities=entities, relations=star))
    assert set(labels) == {frozenset("ab"), frozenset("bc"), frozenset("cd")}
