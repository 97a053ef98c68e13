"""The manual covers every command, option and function, and its examples run."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from symlink_cli import api
from symlink_cli.cli import symlink
from symlink_cli.formats.labels import read_labelled

ROOT = Path(__file__).parents[1]
PAGES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("docs/*.md"))}
# The pages that may hold a command's own options; those that it shares are in commands.md.
HOMES = {
    "annotate": [],
    "measure": ["measurements"],
    "eval": ["evaluation"],
    "train": ["training", "published-system", "measurements"],
}


def commands_below(group, names=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands_below(command, (*names, name))
        else:
            yield pytest.param((*names, name), command, id=" ".join((*names, name)))


each_command = pytest.mark.parametrize(("names", "definition"), list(commands_below(symlink)))


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


@each_command
def test_every_command_and_option_is_documented(names, definition):
    (row,) = re.findall(rf"^\| `symlink {names[0]}\b.*", PAGES["commands"], re.MULTILINE)
    assert names[-1] in row
    words = set(re.findall(r"[\w-]+", " ".join(PAGES[p] for p in ["commands", *HOMES.get(names[0], names)])))
    options = [option for option in definition.params if isinstance(option, click.Option)]
    assert {max(option.opts, key=len) for option in options} - words == set()
    assert {choice for option in options for choice in getattr(option.type, "choices", ())} - words == set()


@each_command
def test_help_has_an_example_and_shows_in_any_locale(command, names, definition):
    text = command(*names, "--help").stdout
    assert f"symlink {' '.join(names)} " in text.partition("Example")[2]
    assert text.isascii()
    assert all(option.help for option in definition.params if isinstance(option, click.Option))


def test_every_public_name_is_documented():
    assert set(dir(api)) - set(re.findall(r"`(\w+)", PAGES["api"])) == set()


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\(([\w./-]+)(?:#([\w-]+))?\)", (ROOT / page).read_text(encoding="utf-8")
    ):
        file = (ROOT / page).parent / target
        assert file.exists(), target
        if anchor:
            titles = re.findall("^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.fixture
def examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


@pytest.mark.parametrize("page", ["commands", "formats", "evaluation"])
def test_the_shell_examples_run(command, examples, page):
    lines = "".join(blocks(page, "sh")).splitlines()
    assert {command(*shlex.split(line)[1:]).exit_code for line in lines} == {0}


def test_the_python_examples_run(command, examples, capsys):
    exec("".join(blocks("api", "python")), {})
    assert "| $m$ | mass" in capsys.readouterr().out


def test_the_json_examples_are_read(tmp_path):
    for index, text in enumerate(blocks("formats", "json")):
        (tmp_path / f"{index}.json").write_text(text)
    first, second = read_labelled(tmp_path)
    assert (first.entities, first.relations) == (second.entities, second.relations)
