from pathlib import Path

import pytest
from click.testing import CliRunner

from symlink_cli import api
from symlink_cli.cli import symlink

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and real papers beside the checkout, which are not ours to commit."""
    folder = ROOT.parent / "shared"
    if not (folder / "papers").is_dir():
        pytest.skip("needs the corpora and papers in ../shared")
    return folder


@pytest.fixture(scope="session")
def bundled_model():
    return api.load_model(device="cpu")


@pytest.fixture
def command(bundled_model, tmp_path, monkeypatch):
    """Runs `symlink` in this process, in an empty folder, with the bundled model loaded already."""
    from symlink_cli.linking import loading

    load_linker = loading.load_linker

    def load_once(model=None, *, votes=None, **options):
        return load_linker(model, votes=votes, **options) if model or votes else bundled_model

    def run(*arguments, code=0, input=None):
        result = CliRunner().invoke(symlink, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        assert "a bug in symlink" not in result.stderr
        return result

    monkeypatch.setattr(loading, "load_linker", load_once)
    monkeypatch.delenv("SYMLINK_DEBUG", raising=False)
    monkeypatch.chdir(tmp_path)
    return run
