import pytest

from symlink_cli.notation.checks import check_notation
from symlink_cli.notation.config import CheckConfig
from symlink_cli.notation.glossary import build_glossary

FORCE = "The «1force» is \\[ ‹1F› = m a + q m, \\] % COMMENT\nwhere $‹2a›$ is the «2acceleration»."


@pytest.fixture
def check(paper):
    def findings(source, **settings):
        document = paper(source)
        found = check_notation(document, build_glossary(document), CheckConfig(**settings))
        return [(finding.rule, finding.symbol, finding.line) for finding in found]

    return findings


def test_undefined_symbols_come_most_used_first(check):
    assert check("So $2 q$.\n\n" + FORCE + " Then $3 m$.") == [("undefined", "m", 3), ("undefined", "q", 1)]


@pytest.mark.parametrize(
    "source",
    [
        r"\[ e^{i \pi} + 1 \in \mathbb{R}^3 \]",
        r"\[ \sum_{k=1}^{9} k^2 + \int_0^1 s \, ds \]",
        r"\[ g(w) = w^2 \]",
        r"Let $w$ be as before, and $u \in [0, 1]$.",
        r"A tree with $M$ leaves, for some $b > 0$, has \[ 1 \sim U(0, 1) + PR \]",
        "Take $‹w›$ as «@.25 some weight».",
        r"With the «position» $‹r›$ we get \[ \dot{r} + r_{\max} + r_1 \]",
        r"\[ 2 q \] Note that $q$ grows with depth.",
        r"This is the $w-1$ rule.",
        r"\[ 1 \in \mathbb{R}^{p \times q}, \quad 2 \in \Theta, \quad op(1) + \texttt{C} + J_0(1) \]",
        r"\[ \begin{pmatrix} u \\ v \end{pmatrix} = 0 \] \[ s^2 \equiv 3 \]",
        r"With the «mass» $‹m›$ we get \[ m_s + m_{wall} + m_{j_1} \]",
        r"It has $3\,\Omega$ and $5$ $\mu$m.",
    ],
)
def test_what_needs_no_description_is_quiet(check, source):
    assert check(source) == []


def test_a_sibling_with_another_label_explains_nothing(check):
    assert check(r"$‹d_A›$ is the «angular distance», and \[ 2 d_L \]") == [("undefined", "d_L", 1)]


def test_a_short_label_that_keeps_coming_back_needs_a_description(check):
    source = "$‹k›$ is the «wavenumber».\n\n\\[ 2 k_B + k_B \\]\n\nThen \\[ 3 k_B \\]"
    assert check(source) == [("undefined", "k_B", 3)]


def test_redefined(check):
    source = "$‹h›$ is «Planck's constant».\n\nHere $‹h›$ is the «water depth»."
    assert check(source) == [("redefined", "h", 3)]


def test_a_remark_is_no_new_meaning(check):
    assert check("$‹h›$ is the «water depth».\n\nSo $‹h›$ is a «design choice».") == []


def test_a_description_in_the_words_of_the_earlier_sentence_is_no_new_meaning(check):
    first = "$‹F›$ is the «flux» that gives the photometric signature.\n\n"
    assert check(first + "Here $‹F›$ is the «photometric signature».") == []


def test_a_theorem_may_reuse_a_letter(check):
    assert check("$‹p›$ is the «pressure».\n\n\\begin{lemma} Let $‹p›$ be a «prime». \\end{lemma}") == []


def test_used_before_defined_but_not_in_the_abstract(check):
    later = "\n\\section{Model}\n$‹w›$ is the «width»."
    assert check("\\section{Introduction}\nWe vary $2 w$." + later) == [("used-before-defined", "w", 2)]
    assert check("\\section{Introduction}\nWe vary $2 w$ (Section \\ref{model})." + later) == []
    assert check("\\begin{abstract}We vary $2 w$.\\end{abstract}" + later) == []


def test_near_miss(check):
    source = "We have\n\\[ 2 W_v = 1, \\]\nwhere $‹W_u›$ is the «solvation energy»."
    assert check(source) == [("near-miss", "W_v", 2)]


def test_a_value_of_an_index_is_no_near_miss(check):
    assert check("We have \\[ 2 p_1 = 1, \\] where $‹p_t›$ is the «price».") == []


def test_unused_and_unlisted(check):
    source = (
        "\\nomenclature{$tip$}{tip}"
        "\\nomenclature{$m$}{mass}\n\\nomenclature{$Q$}{heat}\n\\nomenclature{$s$}{solid phase}\n"
        "\\section{One}\n$‹w›$ is the «width» of $m_s + m_{s,tip} + m$, and $‹1h›$ is the «1height».\n"
        "\\section{Two}\nSo $w + w + w + w + w + h$ grows.\n\\section{Three}\nSo $w + w + w + w + h$ falls."
    )
    assert check(source) == [("unlisted", "w", 5), ("unused", "Q", 2)]


@pytest.mark.parametrize(
    ("source", "left"),
    [
        (FORCE.replace("COMMENT", "symlink: ignore"), []),
        (FORCE.replace("COMMENT", "symlink: ignore undefined -- standard"), []),
        (FORCE.replace("COMMENT", "symlink: ignore redefined"), ["m", "q"]),
        ("% symlink: ignore\n" + FORCE, []),
        ("Text. % symlink: ignore\n" + FORCE, ["m", "q"]),
        (FORCE + "\n\n% symlink: ignore $m$, Z\n", ["q"]),
    ],
)
def test_ignore_comments(check, source, left):
    assert [symbol for _, symbol, _ in check(source)] == left


def test_ignores_in_the_configuration(check):
    assert check(FORCE, ignore_symbols=("m",)) == [("undefined", "q", 1)]
    assert check(FORCE, symbols_by_rule={"undefined": ("q",), "unused": ("m",)}) == [("undefined", "m", 1)]
    assert check(FORCE, ignore_rules=("undefined",)) == check(FORCE, ignore_files=("pa*.tex",)) == []


@pytest.mark.parametrize(
    "source",
    [
        "$‹K›$ is the «kernel».\n\n\\[ 2 K_r + K_s + K_r \\]\n\nThen \\[ 3 K_r \\]",
        "$‹g›$ is the «source».\n\n\\[ 2 \\bar g + \\bar g \\]\n\nThen \\[ 3 \\bar g \\]",
        "Recall \\[ \\begin{bmatrix} C & D \\end{bmatrix} + 1 \\]",
        "$‹f›$ is the «signal». Then \\[ H_r f(x) := 2 \\]",
        "Then \\[ 2 + I_{N} + \\sum^p 1 \\]",
    ],
)
def test_patterns_blocks_and_operators_with_a_formula_are_quiet(check, source):
    assert check(source) == []


def test_one_finding_stands_for_the_symbols_on_a_letter(check):
    assert check("Then \\[ 2 q_{in} + 3 q_{in} - q_{out} \\]") == [("undefined", "q_{in}", 1)]
