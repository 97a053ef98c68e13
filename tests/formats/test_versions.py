"""Release 0.1.0 wrote the files in version-1/. Never regenerate them: add a folder for a new version."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "version-1"


def stored(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def keys_and_types(value, path=""):
    if isinstance(value, dict):
        return {pair for key, item in value.items() for pair in keys_and_types(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {pair for item in value for pair in keys_and_types(item, f"{path}[]")}
    return {(path, type(value))}


@pytest.mark.parametrize(("name", "code"), [("annotate", 0), ("glossary", 0), ("check", 1)])
def test_a_program_written_for_version_1_finds_every_key(command, name, code):
    today = json.loads(command(name, FOLDER / "annotate.json", "-f", "json", code=code).stdout)
    assert keys_and_types(stored(name)) <= keys_and_types(today)


@pytest.mark.parametrize(
    ("name", "code", "rows", "keys"),
    [
        ("glossary", 0, "entries", ("symbol", "spellings", "description", "file", "line")),
        ("check", 1, "findings", ("rule", "symbol", "file", "line")),
    ],
)
def test_version_1_annotations_still_give_their_results(command, name, code, rows, keys):
    today = json.loads(command(name, FOLDER / "annotate.json", "-f", "json", code=code).stdout)
    assert [[row[key] for key in keys] for row in today[rows]] == [
        [row[key] for key in keys] for row in stored(name)[rows]
    ]


@pytest.mark.parametrize(("version", "message"), [(2, "upgrade symlink"), ("1", "must be a whole number")])
def test_an_unknown_version_is_refused(command, version, message):
    text = json.dumps(stored("annotate") | {"schema_version": version})
    assert message in command("glossary", "-", input=text, code=1).stderr


def test_unknown_keys_are_passed_over(command):
    text = json.dumps(stored("annotate") | {"reviewed": True})
    assert "density" in command("glossary", "-", input=text).stdout
