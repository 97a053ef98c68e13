import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    builders = pytest.importorskip("hatchling.builders.wheel", reason="needs hatchling to build the wheel")
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = builders.WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(folder):
    return {f.relative_to(folder) for f in folder.rglob("*") if f.is_file() and "__pycache__" not in f.parts}


def test_the_wheel_holds_code_templates_data_models_and_licences(unpacked):
    models = {"models" / file for file in files_in(ROOT / "models")}
    assert {Path("models", name, "weights.safetensors") for name in ("joint", "measure")} <= models
    assert files_in(unpacked / "symlink_cli") == files_in(ROOT / "symlink_cli") | models
    (metadata,) = unpacked.glob("*.dist-info")
    assert {file.name for file in files_in(metadata / "licenses")} >= {"LICENSE", "math-font-licence.txt"}
    assert "symlink = symlink_cli.cli:main" in (metadata / "entry_points.txt").read_text()


def test_the_wheel_works_away_from_the_checkout(unpacked):
    page = subprocess.check_output(
        [sys.executable, "-m", "symlink_cli", "glossary", "-", "--format", "html"],
        input=b"Let $T$ be the temperature.",
        cwd=unpacked.parent,
        env={**os.environ, "PYTHONPATH": str(unpacked)},
    )
    assert b"temperature" in page
