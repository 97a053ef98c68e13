import threading

import pytest

from symlink_cli import api
from symlink_cli.api import annotating
from symlink_cli.cli import COMMANDS


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper.tex").write_text("Let $m$ be the mass.")
    return tmp_path / "paper.tex"


def test_every_command_is_a_function_and_every_name_exists():
    assert set(COMMANDS) <= set(dir(api))
    assert all(callable(getattr(api, name)) for name in dir(api))
    assert not hasattr(api, "missing")


def test_a_path_a_string_and_each_stage_give_one_glossary(paper, bundled_model):
    expected = api.glossary(paper)
    assert [(entry.symbol, entry.description) for entry in expected.entries] == [("m", "mass")]
    for stage in (str(paper), api.read(paper), api.annotate(paper, model=bundled_model)):
        assert api.glossary(stage, model=bundled_model) == expected
    assert api.check(paper, model=bundled_model) == []


def test_progress_changes_no_result(paper, bundled_model):
    assert api.annotate(paper, model=bundled_model, progress=True) == api.annotate(paper, model=bundled_model)


def test_the_model_loads_while_the_paper_is_read(monkeypatch):
    both_started = threading.Barrier(2, timeout=60)
    for name in ("read", "load_model"):
        monkeypatch.setattr(annotating, name, lambda *_, **__: both_started.wait())
    assert sorted(api.read_while_loading("paper.tex")) == [0, 1]


def test_annotations_need_no_model(paper, bundled_model):
    (saved,) = api.write_annotations(api.annotate(paper, model=bundled_model), paper.parent)
    assert api.glossary(saved, model="missing").entries[0].description == "mass"


def test_bad_input_and_bad_settings_raise_one_kind_of_error(paper, bundled_model):
    with pytest.raises(api.SymlinkError, match=r"missing\.tex"):
        api.glossary(paper.with_name("missing.tex"))
    with pytest.raises(api.SymlinkError, match="first-use"):
        api.glossary(paper, sort="size", model=bundled_model)
    with pytest.raises(api.SymlinkError, match="one of table, md"):
        api.render_glossary(api.Glossary(entries=()), "pdf")
    with pytest.raises(api.SymlinkError, match="auto, cpu"):
        api.load_model(device="gpu")
