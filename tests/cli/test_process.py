"""What only a whole process shows: imports, pipes, terminals, locales and hash seeds."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from symlink_cli import __version__, api
from symlink_cli.cli import symlink

ROOT = Path(__file__).parents[2]
HEAVY = {
    "torch",
    "transformers",
    "onnx",
    "jinja2",
    "pint",
    "yaml",
    "distributed",
    "tqdm",
    "ftfy",
    "nervaluate",
}


@pytest.fixture
def process(paper):
    def run(*arguments, env=(), **streams):
        return subprocess.run(
            [sys.executable, "-m", "symlink_cli", *map(str, arguments)],
            cwd=paper.parent,
            env={**os.environ, "PYTHONPATH": str(ROOT), **dict(env)},
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
        )

    return run


@pytest.fixture
def saved(command, paper):
    """Annotations, which spare a process the model."""
    command("annotate", paper, "-o", "paper.json")
    return "paper.json"


def imports_of(process, *arguments):
    result = process(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.returncode == 0
    return {line.split("|")[-1].strip() for line in result.stderr.decode().splitlines()}


def test_help_imports_nothing_heavy(process):
    imports = imports_of(process, "--help")
    assert "click" in imports
    assert not imports & {*HEAVY, "numpy", "onnxruntime", "tokenizers", "rich", "symlink_cli.sources"}


def test_a_glossary_imports_only_what_it_needs(process):
    imports = imports_of(process, "glossary", "paper.tex")
    assert "onnxruntime" in imports
    assert not imports & HEAVY


def test_a_pipe_gets_the_same_utf8_in_any_locale_and_with_any_hash_seed(process, command):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "1"}
    for name in ("annotate", "glossary"):
        assert process(name, env=ascii_only).stdout == command(name).stdout_bytes


@pytest.mark.parametrize(("name", "code"), [("glossary", 0), ("check", 1)])
def test_a_closed_pipe_is_no_error(process, saved, name, code):
    reader, writer = os.pipe()
    os.close(reader)
    result = process(name, saved, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (code, b"")


def test_a_terminal_gets_no_escapes_and_only_what_it_can_show(process, saved):
    pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")
    Path(saved).write_text(Path(saved).read_text().replace("heat.tex", r"\u001b[2Jheat.tex"))
    screen, terminal = pty.openpty()
    process("glossary", saved, stdout=terminal, env={"PYTHONIOENCODING": "latin-1"})
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as file, suppress(OSError):
        while chunk := file.read(4096):
            shown += chunk
    assert b"GREEK SMALL LETTER RHO" in shown and b"[2Jheat.tex" in shown
    assert b"\x1b" not in shown


def test_a_file_redirected_to_standard_input_is_not_overwritten(process, saved):
    with open(saved) as file:
        assert b"is an input" in process("glossary", "-", "-o", saved, stdin=file).stderr


def test_escapes_in_a_message_stay_text(command):
    assert "\x1b" not in command("glossary", "\x1b]0;title\x07.tex", code=1).stderr


def test_version_and_wrong_usage(command):
    assert __version__ in command("--version").stdout
    assert "No such command" in command("glosary", code=2).stderr


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (KeyboardInterrupt, 130, "interrupted"),
        (MemoryError, 1, "out of memory"),
        (KeyError, 1, "SYMLINK_DEBUG"),
    ],
)
def test_no_failure_is_a_traceback(monkeypatch, error, code, message):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(api, "read_while_loading", fail)
    result = CliRunner(env={"SYMLINK_DEBUG": None}).invoke(symlink, ["glossary"])
    assert result.exit_code == code
    assert message in result.stderr


def test_the_shell_completes_commands_and_formats():
    def complete(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" ")), "_SYMLINK_COMPLETE": "bash_complete"}
        return CliRunner().invoke(symlink, env=words, prog_name="symlink").stdout.split()

    assert complete("symlink gl") == ["plain,glossary"]
    assert complete("symlink glossary --format m") == ["plain,md"]
