import json
from dataclasses import replace

import pytest
import torch
import transformers

from symlink_cli import api
from symlink_cli.document import Document, Relation
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.semeval import semeval_json
from symlink_cli.networks.joint import JointNetwork
from symlink_cli.runtime.folders import BUNDLED, open_model
from symlink_cli.runtime.torch_backend import TorchBackend
from symlink_cli.training.generated import generate_paragraphs


def write_labels(path, paragraphs, paper):
    named = tuple(replace(paragraph, id=f"{paper}/{index}") for index, paragraph in enumerate(paragraphs))
    records = json.loads(semeval_json([Document(paper, named, annotated=True)]))
    path.write_text(json.dumps(records))
    return path


@pytest.fixture(scope="module")
def modern_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(BUNDLED / "joint/tokenizer.json"))
    special = dict.fromkeys(
        ["pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 0
    )
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.ModernBertConfig(vocab_size=len(tokenizer), local_attention=8, **shape, **special)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def labels(tmp_path):
    return write_labels(tmp_path / "labels.json", generate_paragraphs(24, seed=1), "first")


def test_a_modernbert_encoder_learns_and_exports(modern_encoder, labels, tmp_path):
    options = {"encoder": modern_encoder, "max_steps": 100, "learning_rate": 3e-3, "batch_pieces": 256}
    model = api.train("joint", train=labels, output=tmp_path / "model", eval_every=25, **options)
    first, *_, last = map(json.loads, (model / "checkpoints/joint/metrics.jsonl").read_text().splitlines())
    assert last["loss"] < first["loss"] / 2

    example = {"ids": torch.arange(1000, 1030).numpy(), "features": torch.zeros(30, 16).numpy()}
    on_onnx = api.load_model(model).backend_for(0).run("spans", [example])[0][0]
    on_torch = TorchBackend(JointNetwork.load(open_model(model))).run("spans", [example])[0][0]
    assert abs(on_onnx - on_torch).max() < 0.05


def test_an_adapter_learns_from_a_teacher_and_is_stored_without_its_base(modern_encoder, labels, tmp_path):
    options = {"encoder": modern_encoder, "lora_rank": 2, "teacher": "joint", "unlabelled": "examples"}
    model = api.train("joint", train=labels, output=tmp_path / "model", max_steps=2, **options)
    assert open_model(model).config["encoder"] == {"base": str(modern_encoder), "rank": 2}
    assert b"tok_embeddings" not in (model / "weights.safetensors").read_bytes()
    assert api.annotate("examples", model=model).annotated


def test_corrections_in_brat_fine_tune_the_bundled_model(tmp_path):
    (tmp_path / "paper.tex").write_text("Let $m$ be the particle mass.\n\nHere $T$ is the temperature.\n")
    api.write_annotations(api.annotate(tmp_path / "paper.tex"), tmp_path / "brat", "brat")
    standoff = tmp_path / "brat/paper.ann"
    standoff.write_text(standoff.read_text().replace("Direct", "Count", 1))
    before = api.evaluate(tmp_path / "brat").relations.overlap.f1

    model = api.train("joint", init="joint", train=tmp_path / "brat", output=tmp_path / "model", max_steps=25)
    assert before < api.evaluate(tmp_path / "brat", model=model).relations.overlap.f1 == 1


def test_papers_of_the_dev_set_are_not_trained_on(labels, tmp_path, capsys):
    dev = write_labels(tmp_path / "dev.json", generate_paragraphs(2, seed=2), "first")
    with pytest.raises(SymlinkError, match="no labels outside the dev set's papers"):
        api.train("joint", train=labels, dev=dev, output=tmp_path / "model")
    assert "Dropped 24 training paragraphs" in capsys.readouterr().err


def test_bad_labels_are_reported_before_training(tmp_path):
    (paragraph,) = generate_paragraphs(1, seed=1)
    broken = replace(paragraph, relations=(Relation("R7", "Direct", "T98", "T99"),))
    with pytest.raises(SymlinkError, match=r"bad\.json.*R7"):
        api.train(
            "joint", train=write_labels(tmp_path / "bad.json", [broken], "p"), output=tmp_path / "model"
        )
    assert not (tmp_path / "model").exists()


def test_a_model_may_not_be_named_like_a_bundled_one(labels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SymlinkError, match="would mean the bundled model"):
        api.train("joint", train=labels, output="joint")
