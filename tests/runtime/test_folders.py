import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from symlink_cli import api
from symlink_cli.errors import SymlinkError
from symlink_cli.linking.loading import load_linker
from symlink_cli.runtime import devices
from symlink_cli.runtime.folders import CONFIG, open_model

# A tiny model as format version 1 stored it. Never write it again: every later release must open it.
VERSION_1 = Path(__file__).parent / "stored/joint-v1"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "model")


@pytest.mark.parametrize("name", [CONFIG, "weights.safetensors", "tokenizer.json", "spans.onnx"])
def test_a_damaged_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(SymlinkError, match=f"{name} is damaged"):
        load_linker(folder)
    (folder / name).unlink()
    with pytest.raises(SymlinkError, match=name):
        load_linker(folder)


def test_a_newer_format_is_refused(folder):
    (folder / CONFIG).write_text(json.dumps({"format_version": 99, "kind": "joint"}))
    with pytest.raises(SymlinkError, match=r"version 99.*upgrade"):
        load_linker(folder)


def test_an_unknown_model_lists_the_bundled_ones():
    with pytest.raises(SymlinkError, match=r"no model nonesuch.*joint"):
        load_linker("nonesuch")


def test_a_gpu_is_chosen_only_for_a_job_that_repays_it(monkeypatch):
    monkeypatch.setattr(devices, "_has_cuda_driver", lambda: True)
    monkeypatch.setattr(devices, "_torch_has", lambda device: device == "cuda")
    assert [devices.choose_device("auto", size) for size in (10**5, 10**7, None)] == ["cpu", "cuda", "cuda"]
    with pytest.raises(SymlinkError, match="--device cpu"):
        devices.choose_device("mps")


def test_a_version_1_folder_runs_on_both_back_ends(tmp_path):
    from symlink_cli.networks.joint import JointNetwork
    from symlink_cli.runtime.torch_backend import TorchBackend

    (tmp_path / "paper.tex").write_text("Let $m$ be the mass.")
    on_onnx = load_linker(VERSION_1)
    backend = TorchBackend(JointNetwork.load(open_model(VERSION_1)))
    for linker in (on_onnx, replace(on_onnx, backend_for=lambda _: backend)):
        (entry,) = api.glossary(tmp_path / "paper.tex", model=linker).entries
        assert (entry.symbol, entry.description) == ("m", "mass")
