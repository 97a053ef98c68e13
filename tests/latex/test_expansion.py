import pytest

from symlink_cli.sources import read_paper_bytes


def read(latex):
    return read_paper_bytes(latex.encode(), "main.tex")


def text(latex):
    document = read(latex)
    assert document.warnings == ()
    return " | ".join(paragraph.text for paragraph in document.paragraphs)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\newcommand{\m}[2][0]{#2_{#1}} $\m x + \m[1]{y}$", r"$x_{0} + y_{1}$"),
        (r"\newcommand\a{1}\providecommand\a{2}\providecommand\b{3} $\a\b$", "$13$"),
        (r"\def\pair(#1,#2){#2 then #1} \pair(a,{b,c})", "b,c then a"),
        (r"\def\make#1{\def\inner##1{#1##1}}\make a\inner b", "ab"),
        (r"\def\a{x}{\def\a{y}\a}\a", "yx"),
        (r"\def\a{x}{\gdef\a{y}}\a", "y"),
        (r"\def\a{x}\begin{center}\renewcommand\a{y}\a\end{center}\a", "y | x"),
        (r"\def\a{x}\edef\b{\a}\def\a{y}\a\b", "yx"),
        (r"\let\old\phi \let\phi\varphi \let\varphi\old $\phi\varphi$", r"$\varphi\phi$"),
        (r"\let\old\vec \renewcommand\vec[1]{\old{\mathbf{#1}}} $\vec v$", r"$\vec{\mathbf{v}}$"),
        (r"\def\a{\alpha}\def\b{b} $\a\b$", r"$\alpha b$"),
        (r"\def\v{\mathbf{v}} $\hat\v + x_\v$", r"$\hat{\mathbf{v}} + x_{\mathbf{v}}$"),
        (r"\DeclareMathOperator*{\argmin}{arg\,min} $\argmin_x$", r"$\operatorname*{arg\,min}_x$"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} $\abs*{x}\abs[\big]y$",
            r"$\lvert x\rvert\lvert y\rvert$",
        ),
        (
            r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfValueT{#2}{^{#2}}} $\f*[2]x \f y$",
            "$-x^{2} y$",
        ),
        (
            r"\newenvironment{eq}[1]{\begin{equation}#1=}{\end{equation}} \begin{eq}{y}x\end{eq}",
            r"\begin{equation}y=x\end{equation}",
        ),
        (
            r"\newenvironment{eq}{\equation}{\csname endequation\endcsname}\begin{eq}x\end{eq}",
            r"\begin{equation}x\end{equation}",
        ),
        (
            r"\renewenvironment{equation}[1]{}{}\begin{equation}{url}x\end{equation}",
            r"\begin{equation}x\end{equation}",
        ),
        (r"\def\si{\sigma}\def\part{\partial} $\part\si$", r"$\partial\sigma$"),
        (r"\def\v{\bar v} $\frac\v\v$", r"$\frac{\bar v}{\bar v}$"),
        (r"\NewEnviron{hide}{} a \begin{hide} b \end{hide} c", "a c"),
        (r"\def\lr{\ensuremath{\eta}\xspace} \lr is $2\lr$", r"$\eta$ is $2\eta$"),
        (r"\def\T{\ifmmode T\else$T$\fi} \T{} is $2\T\text{ or \T}$", r"$T$ is $2T\text{ or $T$}$"),
        (r"\expandafter\def\csname v1\endcsname{speed} \csname v1\endcsname", "speed"),
        (r"\def\f{\@ifstar{a}{b}} \f* \f", "a b"),
        (r"\DeclareSIUnit\year{a} \SI{3}{\metre\per\year} of \ce{CO2}", r"\SI{3}{\metre\per a} of \ce{CO2}"),
        (r"\newacronym{pto}{PTO}{power take-off} \acrfull{pto}, \gls{pto}", "power take-off (PTO), PTO"),
    ],
)
def test_macros_expand(latex, expected):
    assert text(latex) == expected


@pytest.mark.parametrize(
    "latex",
    [
        r"\newif\ifdraft \ifdraft no\else yes\fi",
        r"\newif\ifdraft \drafttrue \ifdraft yes\else no\fi",
        r"\iffalse \ifunknown a\else b\fi \newif\ifother $a\iff b$ \else yes\fi",
        r"\ifdefined\nothing no\else yes\fi",
        r"\ifx\nothing\undefined yes\else no\fi",
        r"\def\a{1}\ifnum\a>2 no\else yes\fi",
        r"\ifcase 1 no\or yes\or no\else no\fi",
        r"\unless\iftrue no\else yes\fi",
        r"\if\relax\detokenize{}\relax yes\else no\fi",
        r"\newtoggle{long}\toggletrue{long}\iftoggle{long}{yes}{no}",
        r"\newboolean{long}\setboolean{long}{false}\ifthenelse{\boolean{long}}{no}{yes}",
        r"\def\a{x}\ifthenelse{\equal{\a}{x} \AND \NOT 1 > 2}{yes}{no}",
        r"\ifnum\value{page}>1 yes\else no\fi",
        r"\ifanonymous yes\else no\fi",
    ],
)
def test_conditionals_take_one_branch(latex):
    assert text(latex) == "yes"


def test_a_paper_cannot_redefine_its_structure_away():
    latex = r"""
        \renewcommand\section{\@startsection{section}{1}{0pt}{1ex}{1ex}{\bf}}
        \renewcommand\cite[1]{[\textbf{#1}]}
        \def\vec#1{\setbox0\hbox{$#1$}\box0}
        \renewenvironment{equation}{\begin{center}}{\end{center}}
        \section{Flow} As in \cite{a}, \begin{equation}\vec v\end{equation}"""
    assert text(latex) == r"Flow | As in \cite{a}, \begin{equation}\vec v\end{equation}"


def test_the_preamble_gives_a_title_and_an_abstract_but_no_text():
    document = read(
        r"\title{On \x\thanks{Paid.}}\def\x{heat}\unknown{a}\abstract{We do.}\begin{document}Text"
    )
    assert document.title == "On heat"
    assert [paragraph.text for paragraph in document.paragraphs] == ["We do.", "Text"]


def test_macros_are_recorded_with_their_place():
    (macro,) = read("Text.\n\\newcommand{\\vect}[1]{\\mathbf{#1}}").macros
    assert (macro.name, macro.n_arguments, macro.body, macro.source.line) == ("vect", 1, r"\mathbf{#1}", 2)


def test_the_authors_lists_give_symbols_and_no_acronyms():
    document = read(
        r"""\nomenclature[A]{$\dens$}{Density \nomunit{[\si{\kg}]}}
        \nomenclature{CFD}{Computational fluid dynamics}
        \newglossaryentry{T}{name={\ensuremath{T_0}}, description={Temperature, at rest}}
        \glsxtrnewsymbol[description={Mass}]{m}{m}
        \newacronym{pto}{PTO}{power take-off}
        \def\dens{\rho} \gls{T} or $2\gls{T}$"""
    )
    assert [
        (row.symbol, row.spelling, row.description, row.unit, row.source.line) for row in document.listed
    ] == [
        (r"\rho", r"\dens", "Density", r"\si{\kg}", 1),
        ("T_0", "T_0", "Temperature, at rest", "", 3),
        ("m", "m", "Mass", "", 4),
    ]
    assert document.paragraphs[0].text == "$T_0$ or $2T_0$"


def test_ignore_comments_are_kept():
    (ignore,) = read("Text\nmore % symlink: ignore undefined x\n").ignores
    assert (ignore.file, ignore.line, ignore.words) == ("main.tex", 2, ("undefined", "x"))


@pytest.mark.parametrize(
    "definitions",
    [r"\def\a{\a}", r"\def\a{x\a}", r"\def\a{\a\a}", r"\def\a#1{\a{#1#1}}", r"\def\a{\edef\b{\a}}"],
)
def test_a_runaway_macro_is_named_and_the_rest_is_read(definitions):
    document = read(definitions + "Before.\n\n\\a{x}\n\nAfter $y$.")
    (warning,) = document.warnings
    assert warning.startswith(r"main.tex:3: runaway macro \a")
    assert [paragraph.text for paragraph in document.paragraphs] == ["Before.", r"\a{x}", "After $y$."]


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        (r"\def\a#1{#1}\a{never closed", r"an argument of \a is missing or never closed"),
        (r"\iffalse never closed", r"has no \fi"),
        (r"\begin{verbatim} never ended", r"\begin{verbatim} is never ended"),
        (r"\gls{nothing}", "glossary entry nothing is not defined"),
    ],
)
def test_faults_are_warned_of_with_their_line(latex, message):
    document = read("Text.\n\n" + latex)
    assert document.paragraphs[0].text == "Text."
    assert document.warnings[0].startswith("main.tex:3: ")
    assert message in document.warnings[0]
