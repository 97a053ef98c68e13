"""How a paper is typed does not change its text, and the text always maps back to the source."""

import importlib.util
import random
import re
from pathlib import Path

import pytest

from symlink_cli.sources import read_paper

WORDS = ["let", "the", "mass", "be", "café", "40\\%", "where", r"\emph{rate}", r"\cite{a}", "of."]
SYMBOLS = ["m", r"\rho", r"\mathbf{v}_i", r"\hat{x}", r"T_{\mathrm{eff}}"]
BLOCKS = [
    "TEXT",
    r"\section{ TEXT }",
    r"TEXT \begin{equation} a = b \label{e} \end{equation} TEXT",
    r"\begin{itemize} \item TEXT \item TEXT \end{itemize}",
    r"TEXT \footnote{ TEXT } TEXT",
    r"\begin{tabular}{ll} TEXT & TEXT \\ TEXT \end{tabular}",
]
each_seed = pytest.mark.parametrize("seed", range(15))


def random_blocks(rng):
    def words(_):
        return " ".join(rng.choices([*WORDS, *(f"${symbol}$" for symbol in SYMBOLS)], k=rng.randint(1, 9)))

    return [re.sub("TEXT", words, block) for block in rng.choices(BLOCKS, k=6)]


def respace(blocks, rng, gaps):
    return {"main.tex": "\n\n".join(re.sub(" ", lambda _: rng.choice(gaps), block) for block in blocks)}


def rewrapped(blocks, rng):
    return respace(blocks, rng, [" ", "\n", "\n\t", "   "])


def with_crlf(blocks, rng):
    return {"main.tex": rewrapped(blocks, rng)["main.tex"].replace("\n", "\r\n")}


def with_comments(blocks, rng):
    return respace(blocks, rng, [" ", " % $z$ {\n", "\n%\\end{document}\n  "])


def with_includes(blocks, rng):
    files = {f"part{index}.tex": block + rng.choice(["", "\n"]) for index, block in enumerate(blocks)}
    return files | {"main.tex": "\n\n".join(f"\\input{{{name}}}" for name in files)}


def with_macros(blocks, rng):
    body = "\n\n".join(rng.choice(["%s", r"\same{%s}"]) % block for block in blocks)
    preamble = r"\newcommand\same[1]{#1}"
    for name, symbol in zip("ABCDE", SYMBOLS, strict=True):
        preamble += f"\\def\\sym{name}{{{symbol}}}\\def\\text{name}{{\\ensuremath{{{symbol}}}\\xspace}}"
        body = body.replace(f"${symbol}$", rng.choice([f"$\\sym{name}$", f"\\text{name}"]))
    return {"main.tex": preamble + body}


RETYPINGS = [rewrapped, with_crlf, with_comments, with_includes, with_macros]


def read(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return read_paper(folder / "main.tex")


@each_seed
def test_retyping_changes_nothing(seed, tmp_path):
    def content(files):
        return [(p.kind, p.text, p.formulas, p.headings) for p in read(tmp_path, files).paragraphs]

    rng = random.Random(seed)
    blocks = random_blocks(rng)
    expected = content({"main.tex": "\n\n".join(blocks)})
    for retype in RETYPINGS:
        assert content(retype(blocks, rng)) == expected, retype.__name__


@each_seed
def test_every_word_maps_back_to_its_spelling_and_line(seed, tmp_path):
    rng = random.Random(seed)
    for retype in RETYPINGS:
        files = retype(random_blocks(rng), rng)
        for paragraph in read(tmp_path, files).paragraphs:
            spans = [match.span() for match in re.finditer(r"mass|café|rate|where", paragraph.text)]
            spans += [(f.body_start, f.body_end) for f in paragraph.formulas if not f.display]
            for span in spans:
                file, line, start, end = paragraph.locate(*span)
                assert files[file][start:end] == paragraph.spelling(*span)
                assert files[file].count("\n", 0, start) + 1 == line


def test_a_short_run_of_the_fuzzer_finds_nothing(capsys, monkeypatch):
    path = Path(__file__).parents[2] / "benchmarks" / "fuzz_reader.py"
    fuzzer = importlib.util.module_from_spec(spec := importlib.util.spec_from_file_location("fuzzer", path))
    spec.loader.exec_module(fuzzer)
    monkeypatch.setattr("sys.argv", ["fuzz_reader.py", "--cases", "200"])
    assert fuzzer.main() == 0, capsys.readouterr().out
