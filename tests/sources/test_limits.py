"""Each input is read in a process of its own, which is killed if it takes too much memory or CPU time."""

import gzip
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from symlink_cli import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_AS")

READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (500 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20,) * 2)
from symlink_cli.errors import SymlinkError
from symlink_cli.sources import read_paper
try:
    document = read_paper(sys.argv[1])
    print(*document.warnings[:5], document.paragraphs[-1].text[-20:], sep="\\n")
except SymlinkError as error:
    print("refused:", error)
"""


@pytest.fixture
def read(tmp_path):
    def read(data=None, name="input.tex"):
        if data is not None:
            (tmp_path / name).write_bytes(data)
        command = [sys.executable, "-c", READ, str(tmp_path / name)]
        result = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
        assert result.returncode == 0, result.stderr
        return result.stdout

    return read


def test_too_much_text(read):
    assert "limit of 32 MB of text" in read(b" " * (limits.MAX_TEXT_BYTES + 1))


def test_a_gzip_that_unpacks_to_gigabytes(read):
    assert "limit of 32 MB of text" in read(gzip.compress(b" " * limits.MEGABYTE) * 4000)


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE])
def test_a_tar_that_unpacks_to_gigabytes(read, kind):
    member = tarfile.TarInfo("a.tex")
    member.size, member.type = 4000 * limits.MEGABYTE, kind
    data = gzip.compress(member.tobuf()) + gzip.compress(b" " * limits.MEGABYTE) * 4000
    assert "unpacks to more than the limit of 256 MB" in read(data)


def test_too_many_files(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for index in range(limits.MAX_FILES + 1):
            archive.writestr(f"{index}.png", "")
    assert "limit of 20,000 files" in read(name="a.zip")


def test_includes_that_nest_too_deeply(read, tmp_path):
    for depth in range(limits.MAX_INCLUDE_DEPTH + 5):
        (tmp_path / f"{depth}.tex").write_text(f"\\input{{{depth + 1}}} end")
    assert "includes nest more than 50 deep" in read(name="0.tex")


def test_includes_that_multiply(read, tmp_path):
    for depth in range(30):
        (tmp_path / f"{depth}.tex").write_text("text " * 2000 + f"\\input{{{depth + 1}}}" * 9)
    assert "past the limit on macro expansion" in read(name="0.tex")


def test_macros_that_multiply(read):
    names = [f"\\m{letter}" for letter in "abcdefghijkl"]
    latex = "".join(
        f"\\def{name}{{{inner * 9}}}" for name, inner in zip(names, [*names[1:], "ha"], strict=True)
    )
    output = read(f"{latex} \\ma The end.".encode())
    assert "input.tex:1: runaway macro" in output
    assert output.endswith("The end.\n")


def test_expansion_past_the_allowance_of_the_whole_paper(read):
    latex = r"\def\a{" + "x" * 100_000 + "}" + r"\a " * 10_000
    assert r"refused: input.tex:1: \a takes the paper past the limit" in read(latex.encode())


@pytest.mark.parametrize(
    "unit",
    [
        r"Let $\vect x$ be \emph{it}. ",
        "{",
        r"\footnote{",
        "${",
        r"\item[",
        r"\begin{itemize}",
        r"\verb|",
        r"\[",
    ],
)
def test_one_huge_paragraph_is_read(read, unit):
    latex = r"\def\vect#1{\mathbf{#1}}" + unit * (150_000 // len(unit)) + "\n\nThe end."
    assert read(latex.encode()).endswith("The end.\n")
