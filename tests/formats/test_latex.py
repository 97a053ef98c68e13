import random
import shutil
import subprocess

import pytest

from symlink_cli.document import Macro
from symlink_cli.formats.latex import glossaries, longtable, nomencl
from symlink_cli.notation.entries import Entry, Glossary


def entry(symbol, description, *spellings, **more):
    place = {"file": "main.tex", "line": 1, "section": "", "sentence": ""}
    return Entry(symbol=symbol, spellings=spellings, description=description, confidence=1, **place, **more)


def one(*arguments, **more):
    return Glossary(entries=(entry(*arguments, **more),))


def test_nomencl_uses_the_authors_macro_and_shows_value_and_unit():
    lines = nomencl(one(r"\omega_0", "natural frequency", r"\wn", value="2.86", unit="rad/s")).splitlines()
    assert lines[1:] == [r"\nomenclature[a00001]{\ensuremath{\wn}}{natural frequency (2.86 rad/s)}"]


def test_a_macro_that_opens_mathematics_itself_is_expanded():
    macros = (Macro("Tzero", 0, "$T_0$"), Macro("start", 0, r"\Tzero"))
    glossary = Glossary(entries=(entry("T_0", "temperature", r"\start", r"\Tzero"),), macros=macros)
    assert r"\ensuremath{T_0}" in nomencl(glossary)


def test_two_meanings_of_a_symbol_get_two_glossaries_keys():
    text = glossaries(Glossary(entries=(entry("h_0", "height"), entry("h^0", "step"))))
    assert r"\newglossaryentry{sym:h-0}" in text
    assert r"\newglossaryentry{sym:h-0:2}" in text


def test_a_table_has_a_unit_column_only_if_there_are_units():
    assert "Symbol & Description \\\\" in longtable(one("m", "mass"))
    assert r"\ensuremath{m} & mass & kg \\" in longtable(one("m", "mass", unit="kg"))


def test_a_description_is_text_except_for_its_mathematics():
    row = longtable(one("p", r"50% of \$1 & $x_{i}$ in a_b, α m⁻²"))
    assert r"50\% of \$1 \& $x_{i}$ in a\_b, \ensuremath{\alpha} m\textsuperscript{\ensuremath{-}2}" in row


def test_no_special_character_reaches_makeindex():
    line = nomencl(one(r"|x|\!", 'a! b@c | "d" 5% $n!\\,\\|v\\|$')).splitlines()[1]
    assert not set(line) & set('|!@"%')


ESCAPING = [
    r"\input{canary}",
    r"\write18{touch canary.out}",
    r"\csname input\endcsname canary",
    r"^^5cinput canary",
    r"\def\x{y}",
    r"\mathchoice{a}{\input canary}{}{}",
    r"\begin{input}canary\end{input}",
    "x}}{{",
    "{x",
    "x % y",
    r"a & b \\ c",
]


@pytest.mark.parametrize("math", ESCAPING)
def test_mathematics_that_could_break_out_becomes_text(math):
    row = longtable(one(math, f"the ${math}$", math)).splitlines()[6]
    assert row.startswith(r"\mbox{")
    assert "$" not in row


def test_a_spelling_that_could_break_out_gives_way_to_the_symbol():
    assert r"\ensuremath{x_1}" in nomencl(one("x_1", "position", r"\input{symbol}"))


@pytest.mark.parametrize("math", [r"\left( x", "x^a^b", r"\typeout{x}"])
def test_mathematics_in_a_description_must_be_standard_and_well_formed(math):
    assert "$" not in longtable(one("x", f"the ${math}$"))


def awkward_entries():
    yield entry(r"\omega_0", "natural frequency", r"\wn", value="2.86", unit="rad s⁻¹")
    yield entry(r"\left|x\right|\!", 'size! of a@b | "c" [d], e=f $n!\\,\\|v\\|\\,5\\%$')
    yield entry("β", r"Schrödinger’s α ≤ 5% of \$1 at 20 °C, 3 µm × 2 Ω, #1 a_b ~ ^ \ {")
    yield entry(r"\left\{x\right.", r"the set $\{x$ and $é′$")
    yield from (entry(math, f"the ${math}$", math) for math in ESCAPING)
    pick = random.Random(0)
    pieces = [*'{}$%#&^_~|!@"x ', "\\", "\\\\", "\n\n", r"\alpha ", r"\input canary ", r"\frac", "é", "²"]
    for _ in range(150):
        yield entry("x", "".join(pick.choices(pieces, k=8)))
        yield entry("x", "$" + "".join(pick.choices(pieces, k=3)) + "$")


@pytest.mark.parametrize(
    ("export", "package", "preamble", "body", "index"),
    [
        (nomencl, "nomencl", r"\makenomenclature", r"\input{list}\printnomenclature", "nomencl.ist nls nlo"),
        (
            glossaries,
            "glossaries",
            r"\makeglossaries\input{list}",
            r"\glsaddall\printglossaries",
            "main.ist gls glo",
        ),
        (longtable, "longtable", "", r"\input{list}", None),
    ],
    ids=["nomencl", "glossaries", "longtable"],
)
def test_tex_typesets_every_entry(tmp_path, export, package, preamble, body, index):
    if not all(map(shutil.which, ["pdflatex", "makeindex", "kpsewhich"])):
        pytest.skip("needs pdflatex and makeindex")
    if subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
        pytest.skip(f"needs the LaTeX package {package}")

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        return done.stdout + done.stderr

    entries = tuple(awkward_entries())
    (tmp_path / "list.tex").write_text(export(Glossary(entries=entries)), encoding="utf-8")
    (tmp_path / "canary.tex").write_text(r"\errmessage{a description read a file}")
    (tmp_path / "main.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{{package}}}"
        r"\DeclareRobustCommand{\wn}{\omega_0\typeout{typeset by the macro}}"
        rf"{preamble}\begin{{document}}Text.{body}\end{{document}}"
    )
    typeset = ("pdflatex", "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "main")
    if index:
        run(*typeset)
        style, result, source = index.split()
        report = run("makeindex", "-s", style, "-o", f"main.{result}", f"main.{source}")
        assert f"({len(entries)} entries accepted, 0 rejected)" in report
    assert "typeset by the macro" in run(*typeset)
