import random
from dataclasses import replace

import pytest

from symlink_cli.document import DIRECT, PRIMARY, SYMBOL, Entity, Relation
from symlink_cli.notation.checks import check_notation
from symlink_cli.notation.glossary import build_glossary


@pytest.fixture
def rows(paper):
    return lambda source: [
        (entry.symbol, entry.description) for entry in build_glossary(paper(source)).entries
    ]


def lines_of_uses(document, entry):
    return [document.paragraphs[use.paragraph].locate(use.start, use.end).line for use in entry.uses]


def test_an_entry_knows_its_sentence_formula_and_uses(paper):
    document = paper(
        "\\newcommand{\\kin}{K_\\mathrm{e}}\\section{Energy}\nFirst $\\kin$ is found.\n\n"
        "It is simple. The «kinetic energy» is "
        "\\begin{equation} ‹\\kin› = m v^2 / 2. \\label{eq:k} \\end{equation}"
    )
    glossary = build_glossary(document)
    [entry] = glossary.entries
    assert (entry.symbol, entry.spellings, entry.description) == (
        r"K_\mathrm{e}",
        (r"\kin",),
        "kinetic energy",
    )
    assert (entry.file, entry.line, entry.section, entry.first_use.line) == ("paper.tex", 4, "Energy", 2)
    assert entry.sentence.startswith("The kinetic energy is $K")
    assert (entry.formula, entry.equation, len(entry.uses)) == (r"K_\mathrm{e} = m v^2 / 2", "eq:k", 2)
    assert [row.symbol for row in glossary.undescribed] == ["m", "v"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"a «tolerance» $‹\epsilon > 0›$", [(r"\epsilon", "tolerance")]),
        (r"a «continuous map» $‹f: A \to B›$", [("f", "continuous map")]),
        (r"the «time step» $\Delta ‹t›$", [(r"\Delta t", "time step")]),
        (r"the «effective temperature» $‹T›_\text{eff}$", [(r"T_\text{eff}", "effective temperature")]),
        (r"the «levelised cost» $‹LCO›E$", [("LCOE", "levelised cost")]),
        (r"the «concentration» $‹[X_k]›$", [("[X_k]", "concentration")]),
        (r"$‹\odot›$ is the «Hadamard product»", [(r"\odot", "Hadamard product")]),
        (r"the «weights» $‹u, v›$", [("u", "weights"), ("v", "weights")]),
        (r"the «union» $‹A \cup B›$", [(r"A \cup B", "union")]),
        (r"the «supremum» $‹\sup E›$", [(r"\sup E", "supremum")]),
        (r"the «slope» $‹\frac{dy}{dx}›$", [(r"\frac{dy}{dx}", "slope")]),
        (r"the «@.4 interior» is \[ ‹A^\circ› \coloneqq U \]", [(r"A^\circ", "interior")]),
        ("the «inverse temperature» ‹β›", [("β", "inverse temperature")]),
    ],
)
def test_a_marked_span_snaps_to_its_symbol(rows, source, expected):
    assert rows(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        r"a «tolerance» of $‹10^{-8}›$",
        "the $‹i›$th «sample»",
        "a «volume» in m$‹^3›$",
        r"an $‹n \times n›$ «weight matrix»",
        "the «conservation law» $‹a + b = c›$",
        r"the «volume element» $‹dx›$",
        r"$\sum_k x_k$ over «species» $‹k›$",
        "the «root mean square» (‹RMS›) of $x$",
        "the «function» $‹x^2›$",
        "the «height» $‹f(a + b)›$",
        "$‹x›$ is the «@.25 position»",
        "the «@.8 spacing» $‹x›$",
        "the «parameters» $‹d›$ and $‹e›$ are optional",
        "$‹A›$ is «positive semidefinite»",
        "a «radius» $r = 4$ and $‹S› = 1$",
        "an $‹N›$-«#body» code",
        r"a sum of $‹\delta›$ «#functions»",
    ],
)
def test_what_is_not_an_entry(rows, source):
    assert rows(source) == []


@pytest.mark.parametrize(
    ("source", "description"),
    [
        (r"$‹m$› is «the \emph{rest} mass~\cite{a},» as usual", "rest mass"),
        ("the «radius» $‹r›$ of the disc is small", "radius of the disc"),
        ("$‹m›$ is the «mass of the» $i$th body, and", "mass of the $i$th body"),
        ("a «share» $‹s›$ of income goes to rent", "share"),
        ("$‹k›$ is the length of the «series».", "length of the series"),
        ("$‹h›$ is the specific «enthalp»y.", "specific enthalpy"),
        ("$‹v›$ is the «speed (in» knots)", "speed"),
        ("$‹F›$ is the «`plus' pattern».", "plus pattern"),
        ("with smaller «base» $‹b›$", "smaller base"),
        ("the significant «wave height» $‹H›$", "significant wave height"),
        ("$‹q›$ is the position and «orientation».", "position and orientation"),
        ("$J$ is the Bessel function of «order» $‹n›$", "order"),
        (r"$‹m›$ is the «mode shape in \ref{sec»:a}", "mode shape"),
        ("a change in the number of «molecules» $‹N_i›$", "number of molecules"),
        ("a gas of $‹N›$ «#particles»", "number of particles"),
        ("a $‹d›$-«#dimensional» space", "number of dimensions"),
    ],
)
def test_descriptions_are_cleaned_and_completed(rows, source, description):
    assert [found for _, found in rows(source)] == [description]


@pytest.mark.parametrize(
    ("phrases", "first", "second"),
    [
        (
            "the «1forward» and «2reverse rate coefficients»",
            "forward rate coefficient",
            "reverse rate coefficient",
        ),
        ("the «1mass» and «2radius of the star»", "mass of the star", "radius of the star"),
        ("the «1masses of the star» and «2planet»", "mass of the star", "mass of the planet"),
        ("the «1age of the first» and «2second star»", "age of the first star", "age of the second star"),
        ("the «1mass» and «2specific heat»", "mass", "specific heat"),
    ],
)
def test_respectively(rows, phrases, first, second):
    assert rows(f"$‹1k_f›$ and $‹2k_r›$ are {phrases}, respectively.") == [("k_f", first), ("k_r", second)]


def test_one_span_for_two_symbols_is_shared_out(rows):
    assert rows("The «inner and outer radii» $‹a›$ and $‹b›$ are fixed.") == [
        ("a", "inner radius"),
        ("b", "outer radius"),
    ]


def test_a_very_long_sentence_is_cut_between_words(paper):
    filler = "and $a + b$ too " * 200
    [entry] = build_glossary(paper(f"So {filler} $‹m›$ is the «mass», {filler}.")).entries
    assert entry.sentence[0] == entry.sentence[-1] == "…"
    assert set(entry.sentence[1:-1].split()) == {"and", "$a", "+", "b$", "too", "$m$", "is", "the", "mass,"}


def test_paraphrases_merge_and_the_specific_description_wins(rows):
    source = (
        "A «parameter» $‹T›$.\n\n$‹T›$ is the «@.7 absolute temperature».\n\nThe «@.5 temperature» $‹T›$."
    )
    assert rows(source) == [("T", "absolute temperature")]


def test_being_among_some_parameters_is_no_second_meaning(rows):
    source = "The «primary mass» $‹m›$.\n\nThe «initial parameters» $‹m›$ and $e$."
    assert rows(source) == [("m", "primary mass")]


@pytest.mark.parametrize(
    ("later", "is_new"),
    [
        ("The «kernel» $‹k›$ is smooth.", False),
        ("The «fitted terms» $‹k›$ and $‹m›$.", False),
        ("Hence $‹k›$ is a «contraction».", False),
        ("Here $‹k›$ is the «wavenumber».", True),
        ("The «wavenumber» $‹k› = w / c$ is small.", True),
        ("Take $‹k›$ «#samples».", True),
        ("\\section{Waves} The «wavenumber» $‹k›$ is small.", True),
    ],
)
def test_other_words_for_a_symbol_need_a_reason_to_be_a_second_meaning(rows, later, is_new):
    found = rows(f"\\section{{Model}} $‹k›$ is the «covariance function».\n\n{later}")
    assert found[0] == ("k", "covariance function")
    assert [symbol for symbol, _ in found].count("k") == 1 + is_new


def test_a_meaning_in_the_text_comes_before_one_in_a_lemma(rows):
    source = "\\begin{lemma} Let $‹p›$ be an «odd prime». \\end{lemma}\n\nThe «pressure» $‹p›$ rises."
    assert rows(source) == [("p", "pressure"), ("p", "odd prime")]


def test_each_use_goes_to_the_nearest_definition(paper):
    document = paper(
        "Take $h$.\n\n$‹h›$ is «Planck's constant».\n\nSo $E = h f$.\n\n"
        "Then \\[ y = x + h \\] where $‹h›$ is a «vector».\n\nAgain $h$."
    )
    found = {entry.description: lines_of_uses(document, entry) for entry in build_glossary(document).entries}
    assert found == {"Planck's constant": [1, 3, 5], "vector": [7, 7, 9]}


def test_a_definition_in_a_theorem_lapses_after_its_proof(paper):
    document = paper(
        "$‹p›$ is the «pressure».\n\n\\begin{lemma} Let $‹p›$ be a «prime». \\end{lemma}\n\n"
        "\\begin{proof} Divide by $p$. \\end{proof}\n\nThen $p$ rises."
    )
    found = {entry.description: lines_of_uses(document, entry) for entry in build_glossary(document).entries}
    assert found == {"pressure": [1, 7], "prime": [3, 5]}


def test_a_theorem_does_not_explain_a_letter_far_away(paper):
    document = paper("\\begin{lemma} Let $‹p›$ be a «prime». \\end{lemma}" + "\n\nText." * 150 + " Take $p$.")
    glossary = build_glossary(document)
    assert (lines_of_uses(document, glossary.entries[0]), glossary.undescribed) == ([1], ())


def test_running_indices_applications_and_powers_merge(paper):
    glossary = build_glossary(
        paper(
            "$‹1Y_i›$ is the «1mass fraction», and $‹2f(x)›$ the «2flux».\n\n"
            "The «mass fraction of species $k$» is $‹Y_k›$, so $Y_1 + Y^2_j = f + f$."
        )
    )
    fraction, flux = glossary.entries
    assert [use.inherited for use in fraction.uses] == [False, False, True, True]
    assert {"Y_i", "Y_k", "Y_1"} <= set(fraction.spellings)
    assert (flux.symbol, len(flux.uses)) == ("f", 3)


@pytest.mark.parametrize(
    ("first", "second"), [("W", "W_k"), ("c_p", "c_i"), ("T", "T^*"), ("R", r"\mathcal{R}")]
)
def test_what_is_described_separately_stays_separate(rows, first, second):
    source = f"$‹1{first}›$ is the «1mean weight» and $‹2{second}›$ is the «2weight»."
    assert rows(source) == [(first, "mean weight"), (second, "weight")]


def test_a_label_does_not_pass_its_meaning_on(paper):
    glossary = build_glossary(paper("$‹T_i›$ is the «ion temperature», unlike $T_k$ and $T_e$."))
    assert [row.symbol for row in glossary.undescribed] == ["T_k", "T_e"]


def test_arguments_tell_meanings_apart(paper):
    document = paper("The «1prior» $‹1p(x)›$ and the «2likelihood» $‹2p(y|x)›$.\n\nUse $p(x)$.")
    assert [len(entry.uses) for entry in build_glossary(document).entries] == [2, 1]


def test_the_authors_list_wins(paper):
    source = "\\nomenclature{$\\rho$}{Air density}\n\nThe «density» $‹\\rho›$."
    [entry] = build_glossary(paper(source)).entries
    assert (entry.description, entry.origin, entry.line, len(entry.uses)) == ("Air density", "authors", 1, 1)


def test_a_table_of_symbols_is_a_list_and_a_table_of_results_is_not(paper):
    glossary = build_glossary(
        paper(
            r"\begin{tabular}{lll} Symbol & Meaning & Unit \\ $m$ & Mass & kg \\ $v$ & Speed & m/s \\"
            r"$\eta$ & Efficiency & -- \end{tabular}"
            "\n\n"
            r"\begin{tabular}{ll} Method & Cost \\ Newton & $n$ \\ Secant & $q$ \\ Brent & $w$ \end{tabular}"
        )
    )
    assert [(entry.symbol, entry.description, entry.unit, entry.uses) for entry in glossary.entries] == [
        ("m", "Mass", "kg", ()),
        ("v", "Speed", "m/s", ()),
        (r"\eta", "Efficiency", None, ()),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "\\begin{description}\n\\item[$m$] mass\n\\item[$a$, $b$] inner and outer radii\n\\end{description}",
        "$m$ --- mass \\\\\n$a$, $b$ --- inner and outer radii",
    ],
)
def test_a_typed_list_is_read(rows, body):
    assert rows(f"\\section*{{Nomenclature}}\n{body}") == [
        ("m", "mass"),
        ("a", "inner radius"),
        ("b", "outer radius"),
    ]


def test_a_legend_inside_a_display_is_read(paper):
    source = r"""\[ Q = v A \] where \begin{align*} v =& \text{ flow speed [m/s],} \\
        A_i =& \mbox{ area of pipe } i \\ & \text{ at its inlet.} \end{align*}"""
    entries = build_glossary(paper(source)).entries
    assert [(entry.description, entry.unit, entry.sentence) for entry in entries] == [
        ("flow speed", "m/s", "$v$: flow speed"),
        ("area of pipe $i$ at its inlet", None, "$A_i$: area of pipe $i$ at its inlet"),
    ]


def test_links_with_any_spans_give_uses_inside_the_text(paper):
    document = paper(
        r"Let $x_i, \hat{y} \in X$ and ${} \alpha$ be the (inner) and outer radii, "
        r"respectively, of $$ $f(x) = 1$ \$"
        "\n\n" r"\begin{tabular}{ll} $a$ & \\ & $[b]$ \end{tabular}"
    )  # fmt: skip
    generator = random.Random(0)
    for _ in range(300):
        paragraphs = []
        for paragraph in document.paragraphs:
            spans = [sorted(generator.sample(range(len(paragraph.text) + 1), 2)) for _ in range(2)]
            entities = (Entity("a", PRIMARY, *spans[0]), Entity("b", SYMBOL, *spans[1]))
            relations = (Relation("r", DIRECT, "a", "b", generator.choice([0.9, 1])),)
            paragraphs.append(replace(paragraph, entities=entities, relations=relations))
        linked = replace(document, paragraphs=tuple(paragraphs))
        glossary = build_glossary(linked)
        for entry in glossary.entries:
            assert entry.symbol and entry.description == entry.description.strip() != ""
            assert all(0 <= use.start < use.end <= len(paragraphs[use.paragraph].text) for use in entry.uses)
        assert all(finding.line for finding in check_notation(linked, glossary))
