import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("paper")


def test_a_finding_sets_the_exit_status(command):
    assert command("check", code=1).stdout.startswith(r"heat.tex:5: undefined $\Xi$")
    (finding,) = json.loads(command("check", "-f", "json", code=1).stdout)["findings"]
    assert (finding["rule"], finding["symbol"], finding["line"]) == ("undefined", r"\Xi", 5)


def test_a_clean_paper_prints_nothing(command):
    assert command("check", "-", input="Let $m$ be the mass.").output == ""


def test_editors_and_github_get_paths_from_the_current_folder(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    file = f"{tmp_path.name}/heat.tex"
    assert command("check", tmp_path, code=1).stdout.startswith(f"{file}:5: ")
    github = command("check", tmp_path, "-f", "github", code=1).stdout
    assert github.startswith(f"::warning file={file},line=5,title=undefined::")


def test_the_configuration_is_found_or_named(command):
    Path("rules.toml").write_text('ignore-rules = ["undefined"]')
    assert command("check", "--config", "rules.toml").stdout == ""
    assert "is an input" in command("check", "--config", "rules.toml", "-o", "rules.toml", code=1).stderr
    Path("rules.toml").rename("symlink.toml")
    assert command("check").stdout == ""
    assert "rules.toml" in command("check", "--config", "rules.toml", code=2).stderr


def test_a_malformed_configuration_is_reported_before_the_model_runs(command, bundled_model, monkeypatch):
    monkeypatch.delattr(type(bundled_model), "link")
    Path("symlink.toml").write_text("ignore-rules = [")
    assert "symlink.toml is not valid TOML" in command("check", code=1).stderr
