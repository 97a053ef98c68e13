from pathlib import Path

import pytest
import yaml

from symlink_cli.errors import SymlinkError
from symlink_cli.notation.config import CheckConfig, load_config

SETTINGS = "ignore-symbols = ['\\beta', 'é']\r\n[ignore]\r\nredefined = ['N']\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_found_from_a_subfolder_of_a_repository(tmp_path, encoding):
    (tmp_path / ".git").mkdir()
    (tmp_path / "symlink.toml").write_bytes(SETTINGS.encode(encoding))
    assert load_config(tmp_path / "paper") == CheckConfig(
        ignore_symbols=(r"\beta", "é"), symbols_by_rule={"redefined": ("N",)}
    )


def test_the_search_ends_at_the_repository(tmp_path):
    (tmp_path / "symlink.toml").write_text(SETTINGS, encoding="utf-8")
    (tmp_path / "paper" / ".git").mkdir(parents=True)
    assert load_config(tmp_path / "paper") == CheckConfig()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ignore-rules = [", "not valid TOML"),
        ('ignore-symbols = ["\\alpha"]', "single quotes"),
        ('ignore-symbols = ["\\beta"]', "single quotes"),
        ("ignore-rules = ['undefned']", "unknown rule 'undefned'"),
        ("ignore_rules = []", "unknown setting"),
        ("ignore-files = 'a.tex'", "list of strings"),
        ("ignore = ['x']", "must be a table"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, message):
    (tmp_path / "other.toml").write_text(text)
    with pytest.raises(SymlinkError, match=message):
        load_config(tmp_path, tmp_path / "other.toml")


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(SymlinkError, match="cannot read"):
        load_config(tmp_path, tmp_path / "absent.toml")


def test_the_hook_checks_the_whole_paper():
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert (hook["entry"], hook["pass_filenames"]) == ("symlink check", False)
